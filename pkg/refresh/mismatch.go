package refresh

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// mostNamed is how many types a message names.
const mostNamed = 3

// compareLists holds EC2's lists against each other, since one that ends early looks whole by itself.
// One region's description of a type serves for all.
func compareLists(answers []answer, isReplay bool) error {
	described := map[string]bool{}
	for _, a := range answers {
		for _, info := range a.types {
			described[string(info.InstanceType)] = true
		}
	}
	for _, a := range answers {
		if mismatch := a.mismatch(described, isReplay); mismatch != "" {
			return fmt.Errorf("region %s: EC2 offered %s", a.region, mismatch)
		}
	}
	return nil
}

// mismatch is "" if there is none.
func (a answer) mismatch(described map[string]bool, isReplay bool) string {
	// An edge zone may have a type that its region lacks.
	inOwnZones := slices.DeleteFunc(slices.Clone(a.inZones), func(o types.InstanceTypeOffering) bool {
		_, kind := catalog.ParseZone(aws.ToString(o.Location))
		return kind != catalog.AvailabilityZone
	})
	offered := typesIn(a.offerings())
	for _, c := range []struct {
		these, those map[string]bool
		fault        string
	}{
		{offered, described, "and did not describe it"},
		{typesIn(a.inRegion), typesIn(a.inZones), "in the region and in none of its zones"},
		{typesIn(inOwnZones), typesIn(a.inRegion), "in a zone and not in the region"},
	} {
		if missing := onlyIn(c.these, c.those); missing != nil {
			return text.Some(missing, mostNamed) + " " + c.fault
		}
	}
	if 2*len(offered) < len(a.types) && !isReplay {
		return fmt.Sprintf("only %d of the %d types that it described", len(offered), len(a.types))
	}
	return ""
}

func typesIn(offerings []types.InstanceTypeOffering) map[string]bool {
	names := map[string]bool{}
	for _, offering := range offerings {
		names[string(offering.InstanceType)] = true
	}
	return names
}

func onlyIn(these, those map[string]bool) []string {
	missing := maps.Clone(these)
	maps.DeleteFunc(missing, func(name string, _ bool) bool { return those[name] })
	return slices.Sorted(maps.Keys(missing))
}

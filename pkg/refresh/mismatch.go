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
const mostNamed = 10

// mismatchesIn holds EC2's lists against each other, since one that ends early looks whole by itself.
// One region's description of a type serves for all.
func mismatchesIn(answers []answer, isReplay bool) (all []string) {
	described := map[string]bool{}
	for _, a := range answers {
		for _, info := range a.types {
			described[string(info.InstanceType)] = true
		}
	}
	for _, a := range answers {
		for _, mismatch := range a.mismatches(described, isReplay) {
			all = append(all, "region "+a.region+": EC2 offered "+mismatch)
		}
	}
	return all
}

func (a answer) mismatches(described map[string]bool, isReplay bool) (found []string) {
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
			found = append(found, text.Some(missing, mostNamed)+" "+c.fault)
		}
	}
	if 2*len(offered) < len(a.types) && !isReplay {
		found = append(found, fmt.Sprintf("only %d of the %d types that it described", len(offered), len(a.types)))
	}
	return found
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

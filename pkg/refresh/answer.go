package refresh

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// mostNamed is how many types a message names.
const mostNamed = 3

// answer is what one region said.
type answer struct {
	region string
	types  []types.InstanceTypeInfo
	// inZones includes the Local and Wavelength Zones that the account opted in to.
	inRegion, inZones []types.InstanceTypeOffering
}

func (a answer) offerings() []types.InstanceTypeOffering { return slices.Concat(a.inRegion, a.inZones) }

// check finds the signs that an answer is not whole. A replayed recording has no offerings for some regions.
func (a answer) check(isReplay bool) error {
	switch {
	case len(a.types) == 0:
		return errors.New("EC2 listed no instance types")
	case len(a.offerings()) == 0 && !isReplay:
		return errors.New("EC2 listed instance types, and no offerings")
	}
	for _, info := range a.types {
		if !hasFigures(info) {
			return fmt.Errorf("EC2 listed the type %q without its vCPUs, memory or architecture", info.InstanceType)
		}
	}
	for _, offering := range a.offerings() {
		if location := aws.ToString(offering.Location); !strings.HasPrefix(location, a.region) {
			return fmt.Errorf("EC2 offered %q in %q, which is not in the region", offering.InstanceType, location)
		}
	}
	return a.compareOfferings()
}

func hasFigures(info types.InstanceTypeInfo) bool {
	t := instanceType(info)
	hasProcessor := info.ProcessorInfo != nil && len(info.ProcessorInfo.SupportedArchitectures) > 0
	return t.Name != "" && t.VCPUs > 0 && t.MemoryMiB > 0 && hasProcessor
}

// compareOfferings holds the two lists against each other, since one that ends early looks whole by itself.
// An edge zone may have a type that its region lacks.
func (a answer) compareOfferings() error {
	const differ = "EC2 offered %s in %s, so a list is not whole"
	if missing := lacking(a.inRegion, typesIn(a.inZones)); missing != nil {
		return fmt.Errorf(differ, text.Some(missing, mostNamed), "the region and in none of its zones")
	}
	inOwnZones := slices.DeleteFunc(slices.Clone(a.inZones), func(o types.InstanceTypeOffering) bool {
		_, kind := catalog.ParseZone(aws.ToString(o.Location))
		return kind != catalog.AvailabilityZone
	})
	if missing := lacking(inOwnZones, typesIn(a.inRegion)); missing != nil {
		return fmt.Errorf(differ, text.Some(missing, mostNamed), "a zone and not in the region")
	}
	return nil
}

func typesIn(offerings []types.InstanceTypeOffering) map[string]bool {
	names := map[string]bool{}
	for _, offering := range offerings {
		names[string(offering.InstanceType)] = true
	}
	return names
}

// lacking gives the types that are offered, and not listed.
func lacking(offerings []types.InstanceTypeOffering, listed map[string]bool) []string {
	names := typesIn(offerings)
	maps.DeleteFunc(names, func(name string, _ bool) bool { return listed[name] })
	return slices.Sorted(maps.Keys(names))
}

// checkDescribed finds a list of types that ended early. One region's description serves for all.
func checkDescribed(answers []answer) error {
	described := map[string]bool{}
	for _, a := range answers {
		for _, info := range a.types {
			described[string(info.InstanceType)] = true
		}
	}
	for _, a := range answers {
		if missing := lacking(a.offerings(), described); missing != nil {
			const format = "region %s: EC2 offered %s, which its list of types lacks, so that is not whole"
			return fmt.Errorf(format, a.region, text.Some(missing, mostNamed))
		}
	}
	return nil
}

func (a answer) addTo(snapshot *catalog.Snapshot) {
	for _, info := range a.types {
		t := instanceType(info)
		// A type with no 64-bit processor cannot be a node.
		if _, known := snapshot.Types[t.Name]; !known && t.Architecture != "" {
			snapshot.Types[t.Name] = t
		}
	}
	var zones []string
	offerings := a.offerings()
	for _, offering := range offerings {
		name := string(offering.InstanceType)
		location := aws.ToString(offering.Location)
		snapshot.Offerings[name] = insertSorted(snapshot.Offerings[name], location)
		if location != a.region {
			zones = insertSorted(zones, location)
		}
	}
	snapshot.Regions[a.region] = catalog.Region{Surveyed: len(offerings) > 0, Zones: zones}
}

func insertSorted(names []string, name string) []string {
	if i, found := slices.BinarySearch(names, name); !found {
		return slices.Insert(names, i, name)
	}
	return names
}

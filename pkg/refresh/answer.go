package refresh

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
)

// answer is what one region said.
type answer struct {
	region string
	types  []types.InstanceTypeInfo
	// inZones includes the Local and Wavelength Zones that the account opted in to.
	inRegion, inZones []types.InstanceTypeOffering
}

func (a answer) offerings() []types.InstanceTypeOffering { return slices.Concat(a.inRegion, a.inZones) }

// leniency is which signs of a partial answer are let through.
type leniency struct {
	// isReplay is for a recording, which lists all types in each region, and has no offerings for some.
	isReplay       bool
	allowsMismatch bool
}

func (a answer) checkTypes() error {
	if len(a.types) == 0 {
		return errors.New("EC2 listed no instance types")
	}
	for _, info := range a.types {
		if !hasFigures(info) {
			return fmt.Errorf("EC2 listed the type %q without its vCPUs, memory or architecture", info.InstanceType)
		}
	}
	return nil
}

func hasFigures(info types.InstanceTypeInfo) bool {
	t := instanceType(info)
	isNamed := func(architecture types.ArchitectureType) bool { return architecture != "" }
	hasProcessor := info.ProcessorInfo != nil && slices.ContainsFunc(info.ProcessorInfo.SupportedArchitectures, isNamed)
	return t.Name != "" && t.VCPUs > 0 && t.MemoryMiB > 0 && hasProcessor
}

func (a answer) checkOfferings(isReplay bool) error {
	offerings := a.offerings()
	if len(offerings) == 0 && !isReplay {
		return errors.New("EC2 listed instance types, and no offerings")
	}
	for _, offering := range offerings {
		if location := aws.ToString(offering.Location); !strings.HasPrefix(location, a.region) {
			return fmt.Errorf("EC2 offered %q in %q, which is not in the region", offering.InstanceType, location)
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

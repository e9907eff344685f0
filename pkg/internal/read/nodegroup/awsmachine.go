package nodegroup

import (
	"cmp"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (b *builder) readAWSMachine(spec manifest.Field) {
	b.setType(spec.Get("instanceType"))
	b.readLaunchSettings(spec)
	m := &b.Machine
	m.OtherInterfaces = max(len(b.list(spec.Get("networkInterfaces")))-1, 0)
	subnet := b.object(spec.Get("subnet"))
	m.Subnets = b.one(subnet.Get("id"))
	m.ChoosesSubnets = choosesSubnet(spec.Get("subnet"))
	m.EmptySubnet = subnet.Exists() && !m.ChoosesSubnets
	m.NeedsPrivateSubnet = cmp.Or(spec.Get("publicIP").Text(), "false") == "false"
	if public, _ := spec.Get("publicIP").Bool(); public {
		m.NeedsPublicSubnet = presence(spec.Get("publicIP"), "set")
	}
	m.InstanceProfile = valueOf(spec.Get("iamInstanceProfile"))
	m.Interruptible = presence(spec.Get("spotMarketOptions"), declared.Spot)
	if m.Zones == nil {
		m.Zones = b.one(spec.Get("failureDomain")) // v1beta1 has one on the template too
	}
	if m.Zones == nil {
		m.Zones = b.filteredZones(subnet)
	} else if !subnet.Contains(manifest.IsPlaceholder) { // the node's zone does not depend on them
		m.FilteredZones = b.filteredZones(subnet)
	}
	m.Tenancy = b.value(spec.Get("tenancy"))
	m.HostID = b.value(spec.Get("hostID"))
	m.HostAffinity = b.value(spec.Get("hostAffinity"))
	m.DynamicHost = presence(spec.Get("dynamicHostAllocation"), "set")
	m.PlacementGroup = b.value(spec.Get("placementGroupName"))
	m.PlacementPartition = b.value(spec.Get("placementGroupPartition"))
	m.InterfaceType = b.value(spec.Get("networkInterfaceType"))
	if !spec.Get("networkInterfaces").Exists() { // CAPA leaves those as they are
		m.PrimaryIPv6 = b.value(spec.Get("assignPrimaryIPv6"))
	}
}

// choosesSubnet is false for an empty reference, which CAPA passes over.
func choosesSubnet(reference manifest.Field) bool {
	return reference.Get("id").Or(reference.Get("filters")).Exists() || reference.Text() != ""
}

// filteredZones gives the zones that a subnet's filters confine it to.
func (b *builder) filteredZones(subnet manifest.Field) []declared.Value {
	for _, filter := range b.list(subnet.Get("filters")) {
		if name := filter.Get("name").Text(); name != "availability-zone" && name != "availabilityZone" {
			continue
		}
		if values := filter.Get("values"); !values.Contains(hasWildcard) {
			return b.values(values)
		}
	}
	return nil
}

// readLaunchSettings reads what a machine template and a launch template share.
func (b *builder) readLaunchSettings(spec manifest.Field) {
	m := &b.Machine
	m.RootVolumeGiB = b.value(b.object(spec.Get("rootVolume")).Get("size"))
	for _, volume := range b.list(spec.Get("nonRootVolumes")) {
		other := declared.Volume{Device: volume.Get("deviceName").Text(), SizeGiB: valueOf(volume.Get("size"))}
		m.OtherVolumes = append(m.OtherVolumes, other)
	}
	m.Market = b.value(spec.Get("marketType")).Or(presence(spec.Get("spotMarketOptions"), declared.Spot))
	b.readImage(spec)
}

func hasWildcard(text string) bool { return strings.ContainsAny(text, "*?") }

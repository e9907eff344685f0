package nodegroup

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

func (b *builder) readAWSMachine(spec manifest.Field) {
	b.setType(spec.Get("instanceType"))
	b.readLaunchSettings(spec)
	m := &b.Machine
	m.OtherInterfaces = max(len(b.list(spec.Get("networkInterfaces")))-1, 0)
	subnet := b.object(spec.Get("subnet"))
	m.Subnets = b.one(subnet.Get("id"))
	if m.Zones == nil {
		m.Zones = b.one(spec.Get("failureDomain")) // v1beta1 has one on the template too
	}
	if m.Zones == nil {
		m.Zones = b.filteredZones(subnet)
	}
	m.Tenancy = b.value(spec.Get("tenancy"))
	m.HostID = b.value(spec.Get("hostID"))
	m.HostAffinity = b.value(spec.Get("hostAffinity"))
	m.DynamicHost = presence(spec.Get("dynamicHostAllocation"), "set")
	m.PlacementGroup = b.value(spec.Get("placementGroupName"))
	m.PlacementPartition = b.value(spec.Get("placementGroupPartition"))
	m.InterfaceType = b.value(spec.Get("networkInterfaceType"))
	m.PrimaryIPv6 = b.value(spec.Get("assignPrimaryIPv6"))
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
	m.OtherVolumes = len(b.list(spec.Get("nonRootVolumes")))
	ami := spec.Get("ami")
	m.Image.Custom = ami.Get("id").Text() != "" || ami.Exists() && !ami.IsMap() || looksUpImage(spec) ||
		b.Cluster.Network != nil && b.Cluster.Network.LooksUpImage
	if !m.Image.Custom {
		m.Image.EKSType = valueOf(ami.Get("eksLookupType"))
	}
	m.Market = b.value(spec.Get("marketType")).Or(presence(spec.Get("spotMarketOptions"), declared.Spot))
}

func looksUpImage(spec manifest.Field) bool {
	return spec.Get("imageLookupFormat").Text() != "" || spec.Get("imageLookupOrg").Text() != "" ||
		spec.Get("imageLookupBaseOS").Text() != ""
}

func hasWildcard(text string) bool { return strings.ContainsAny(text, "*?") }

package node

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

// Placement is where a group's machines start. It is known even when the node is not.
type Placement struct {
	Region declared.Value
	// RegionFrom is where Region came from, when the cluster does not state it.
	RegionFrom string
	// Zones has every zone that a machine may start in, or is empty if that is not known.
	Zones []declared.Value
}

// The values of RegionFrom.
const (
	FromZone   = "the zone's name"
	FromOption = "the option defaultRegion"
)

// Place works out a group's placement.
func Place(g *declared.Group, defaultRegion string) Placement {
	p := Placement{Region: g.Machine.Region, Zones: zonesOf(g)}
	if network := g.Cluster.Network; network != nil {
		p.Region = network.Region
	}
	if p.Region.Known() {
		return p
	}
	for _, zone := range p.Zones {
		if region, _ := catalog.ParseZone(zone.Text); region != "" {
			p.Region = declared.Value{Text: region, Place: zone.Place}
			p.RegionFrom = FromZone
			return p
		}
	}
	if defaultRegion != "" {
		p.Region = declared.Value{Text: defaultRegion}
		p.RegionFrom = FromOption
	}
	return p
}

// Zone gives the zone of a group that is pinned to one.
func (p Placement) Zone() declared.Value {
	if len(p.Zones) != 1 {
		return declared.Value{}
	}
	return p.Zones[0]
}

func zonesOf(g *declared.Group) []declared.Value {
	launch := g.Machine
	zones := slices.Concat(launch.Zones, SubnetZones(g))
	switch {
	case launch.FailureDomain:
	case launch.ChoosesSubnets: // CAPA then ignores a pool's zones
		zones = poolSubnetZones(g)
	case zones == nil && g.Cluster.Network != nil:
		zones = privateZones(g.Cluster.Network)
	}
	var distinct []declared.Value
	for _, zone := range zones {
		if zone.Text == "" {
			return nil
		}
		if !slices.ContainsFunc(distinct, func(other declared.Value) bool { return other.Text == zone.Text }) {
			distinct = append(distinct, zone)
		}
	}
	return distinct
}

// SubnetZones gives the zones of a group's subnets, if the cluster's network lists them all.
func SubnetZones(g *declared.Group) []declared.Value {
	var zones []declared.Value
	for _, id := range g.Machine.Subnets {
		subnet, _ := g.Cluster.Network.Subnet(id.Text)
		if !subnet.Zone.Known() {
			return nil
		}
		zones = append(zones, subnet.Zone)
	}
	return zones
}

func poolSubnetZones(g *declared.Group) []declared.Value {
	listed := SubnetZones(g)
	if listed == nil && g.Machine.Subnets != nil {
		return nil
	}
	return slices.Concat(listed, g.Machine.FilteredZones)
}

// privateZones are those of a pool that names no place.
func privateZones(network *declared.Network) (zones []declared.Value) {
	for _, subnet := range network.Subnets {
		mayBePrivate := !subnet.Public || subnet.KindUnknown
		if _, kind := catalog.ParseZone(subnet.Zone.Text); mayBePrivate && !subnet.Secondary && !kind.Edge() {
			zones = append(zones, subnet.Zone)
		}
	}
	return zones
}

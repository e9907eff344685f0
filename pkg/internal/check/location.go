package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

func networkRegion(p *pass, n *declared.Network) { p.checkRegion(n.Region) }

// groupRegion leaves a region that the cluster states to networkRegion.
func groupRegion(p *pass, g *fleet.Group) {
	if g.Placement.RegionFrom == node.FromZone {
		p.checkRegion(g.Placement.Region)
	} else {
		p.checkRegion(g.Declared.Machine.Region)
	}
}

func (p *pass) checkRegion(region declared.Value) {
	if _, known := p.catalog.Regions()[region.Text]; known || !region.Known() {
		return
	}
	// A user's snapshot may cover only the regions that they asked for.
	names := slices.AppendSeq(slices.Sorted(maps.Keys(catalog.Embedded().Regions())), maps.Keys(p.catalog.Regions()))
	slices.Sort(names)
	samePartition := func(name string) bool { return catalog.Partition(name) == catalog.Partition(region.Text) }
	switch {
	case slices.Contains(names, region.Text):
	case !catalog.WellFormedRegion(region.Text):
		p.report(region.Place, "%q is no region's name; %s", region.Text, suggest.Hint(region.Text, names))
	case slices.ContainsFunc(names, samePartition):
		p.reportAs(finding.Unproven, region.Place, "region %q is not in the snapshot of %s; unless it is new, %s",
			region.Text, p.catalog.Date, suggest.Hint(region.Text, names))
	}
}

func groupZones(p *pass, g *fleet.Group) {
	m := g.Declared.Machine
	// A pool's subnets override its zones, and a filter needs only one of its own.
	decides := !m.ChoosesSubnets || m.FailureDomain && len(m.Zones) == 1
	for _, zone := range m.Zones {
		isProvenNone := catalog.WellFormedRegion(zone.Text) || isUnheardOf(zone, g.Declared.Cluster.Network)
		p.checkZone(zone, g.Placement.Region, finding.ProvenIf(decides), finding.ProvenIf(decides && isProvenNone))
	}
}

// isUnheardOf is false where a name that is no zone's may be another cloud's, or one for an overlay to replace.
func isUnheardOf(zone declared.Value, n *declared.Network) bool {
	isThere := func(s declared.Subnet) bool { return s.Zone.Text == zone.Text }
	return n != nil && catalog.WellFormedRegion(n.Region.Text) && !slices.ContainsFunc(n.Subnets, isThere)
}

func subnetZones(p *pass, n *declared.Network) {
	for _, subnet := range n.Subnets {
		p.checkZone(subnet.Zone, n.Region, finding.Proven, finding.Unproven)
	}
}

// checkZone takes the proofs for a zone of another region, and for a name that is no zone's.
func (p *pass) checkZone(zone, region declared.Value, elsewhere, misnamed finding.Proof) {
	parent, _ := catalog.ParseZone(zone.Text)
	switch {
	case !zone.Known():
	case parent == "":
		p.reportAs(misnamed, zone.Place, "%q is not a zone's name, such as us-east-1a", zone.Text)
	case parent != region.Text && catalog.WellFormedRegion(region.Text):
		const format = "zone %q is in %s, and the cluster is in %s; choose a zone there"
		p.reportAs(elsewhere, zone.Place, format, zone.Text, parent, region.Text)
	}
}

func zoneAgainstSubnet(p *pass, g *fleet.Group) {
	m := g.Declared.Machine
	if !m.FailureDomain || len(m.Zones) != 1 || !m.Zones[0].Known() {
		return
	}
	zone := m.Zones[0]
	mayBeZone := func(other declared.Value) bool { return other.Text == zone.Text || other.Placeholder() }
	if subnets := node.SubnetZones(g.Declared); len(subnets) == 1 && !mayBeZone(subnets[0]) {
		const format = "the failure domain is %q, and subnet %q is in %q; change one of them"
		p.report(zone.Place, format, zone.Text, m.Subnets[0].Text, subnets[0].Text)
	} else if m.FilteredZones != nil && !slices.ContainsFunc(m.FilteredZones, mayBeZone) {
		p.report(zone.Place, "the failure domain is %q, and the subnet's filter names only other zones; change one of them", zone.Text)
	}
}

func notOffered(p *pass, g *fleet.Group) {
	region := g.Placement.Region.Text
	// Only the user's own snapshot is fresh, and names zones as their account does.
	proven := p.catalog.Own && g.Placement.RegionFrom != node.FromOption
	caveat := ""
	if !p.catalog.Own {
		caveat = "; to confirm, use your own account's snapshot"
	}
	for t, place := range typesOf(g) {
		// One type of several may be missing: the pool launches the others.
		proven := proven && len(g.Declared.Types) == 1
		if offered, known := p.catalog.Offered(t.Name, region); known && !offered {
			const format = "%s is not offered in %s, by the snapshot of %s%s"
			p.reportAs(finding.ProvenIf(proven), place, format, t.Name, region, p.catalog.Date, caveat)
			continue
		}
		var lacking []string
		for _, zone := range g.Placement.Zones {
			if offered, known := p.catalog.Offered(t.Name, zone.Text); known && !offered {
				lacking = append(lacking, zone.Text)
			}
		}
		if lacking == nil {
			continue
		}
		account := ""
		if _, kind := catalog.ParseZone(lacking[0]); !p.catalog.Own && !kind.Edge() {
			account = ", whose account may name zones differently"
		}
		nowhereElse := len(g.Declared.Types) == 1 && len(lacking) == len(g.Placement.Zones)
		p.reportAs(finding.ProvenIf(p.catalog.Own && nowhereElse), place,
			"%s is not offered in %s, by the snapshot of %s%s%s", t.Name, text.Some(lacking, 3), p.catalog.Date, account, caveat)
	}
}

func unconfirmed(p *pass, g *fleet.Group) {
	for t, place := range typesOf(g) {
		for _, location := range append([]declared.Value{g.Placement.Region}, g.Placement.Zones...) {
			if p.catalog.Surveyed(location.Text) {
				continue
			}
			if _, kind := catalog.ParseZone(location.Text); kind.Edge() || catalog.WellFormedRegion(location.Text) {
				p.reportOnce(place, "%s is unconfirmed in %s, for which the snapshot has no offerings", t.Name, location.Text)
			}
		}
	}
}

func edgeUntainted(p *pass, g *fleet.Group) {
	if g.Node == nil || g.Declared.Kind == declared.ControlPlane || g.Declared.Kubelet.Unread != "" {
		return
	}
	repels := func(taint string) bool { return strings.Contains(taint, ":No") }
	if repels(g.Annotation(annotation.Taints)) ||
		slices.ContainsFunc(g.Node.Taints, func(t node.Taint) bool { return repels(t.String()) }) {
		return
	}
	for _, zone := range g.Placement.Zones {
		if _, kind := catalog.ParseZone(zone.Text); kind.Edge() {
			const format = "%s is a %s and the nodes have no taint, so the group could scale up for any pod; add a NoSchedule taint"
			p.report(zone.Place, format, zone.Text, kind)
			return
		}
	}
}

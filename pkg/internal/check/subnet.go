package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// subnetKind is what CAPA looks for among a cluster's subnets.
type subnetKind string

const (
	anySubnet     subnetKind = "subnet"
	privateSubnet subnetKind = "private subnet"
	publicSubnet  subnetKind = "public subnet"
)

func kindNeeded(m declared.Machine) subnetKind {
	switch {
	case !m.FailureDomain && m.Zones == nil: // a pool's kind counts only beside its zones
		return privateSubnet
	case m.NeedsPrivateSubnet:
		return privateSubnet
	case m.NeedsPublicSubnet.Text != "":
		return publicSubnet
	}
	return anySubnet
}

func subnetToLaunchIn(p *pass, g *declared.Group) {
	switch m := g.Machine; {
	case m.ChoosesSubnets:
		namedSubnet(p, g)
		logicalSubnets(p, g)
	case m.Zones == nil:
		subnetAnywhere(p, g)
	default:
		hasRegular := slices.ContainsFunc(m.Zones, mayBeRegular)
		judged := map[string]bool{}
		for _, zone := range m.Zones {
			if !judged[zone.Text] {
				subnetInZone(p, g, zone, hasRegular)
			}
			judged[zone.Text] = true
		}
	}
}

func subnetAnywhere(p *pass, g *declared.Group) {
	network := g.Cluster.Network
	mayHideZones := slices.ContainsFunc(g.Findings, func(f finding.Finding) bool { return f.Kind == finding.Placeholder })
	if network == nil || network.Subnets == nil || mayHideZones {
		return
	}
	need := kindNeeded(g.Machine)
	place := g.Place
	if need == publicSubnet {
		place = g.Machine.NeedsPublicSubnet.Place
	}
	if proof, lacks := lacksKind(network.Subnets, need); lacks {
		p.reportAs(proof, place, "the cluster lists its subnets, and has no %s for these nodes; add one to its network", need)
	}
}

func subnetInZone(p *pass, g *declared.Group, zone declared.Value, hasRegularZone bool) {
	network := g.Cluster.Network
	need := kindNeeded(g.Machine)
	region, kind := catalog.ParseZone(zone.Text)
	switch {
	case region == "" || network != nil && network.Region.Known() && region != network.Region.Text: // other rules' faults
	case kind.Edge() && (need != anySubnet || !hasRegularZone):
		p.report(zone.Place, "CAPA picks no subnet by itself in %s, which is a %s; name the subnet too", zone.Text, kind)
	case network == nil:
	case network.Subnets == nil:
		defaultSubnet(p, network, zone)
	case need == anySubnet && network.SecondaryBlock.Text != "": // CAPA adds subnets that the list lacks
	default:
		isElsewhere := func(s declared.Subnet) bool { return s.Zone.Known() && s.Zone.Text != zone.Text }
		inZone := slices.DeleteFunc(slices.Clone(network.Subnets), isElsewhere)
		if proof, lacks := lacksKind(inZone, need); lacks {
			const format = "the cluster lists its subnets, and has no %s for these nodes in %s; add one, or choose another zone"
			p.reportAs(proof, zone.Place, format, need, zone.Text)
		}
	}
}

func mayBeRegular(zone declared.Value) bool {
	_, kind := catalog.ParseZone(zone.Text)
	return !kind.Edge()
}

// lacksKind has no proof where only AWS knows whether a subnet is public.
func lacksKind(subnets []declared.Subnet, need subnetKind) (proof finding.Proof, lacks bool) {
	proof = finding.Proven
	for _, s := range subnets {
		switch {
		case need == anySubnet:
			return proof, false
		case s.Secondary || !mayBeRegular(s.Zone):
		case s.Public == (need == publicSubnet), s.KindUnknown && !s.Public: // few write isPublic of an existing one
			return proof, false
		case s.KindUnknown:
			proof = finding.Unproven
		}
	}
	return proof, true
}

// regionsOfUnevenZones do not show each account the same letters.
var regionsOfUnevenZones = []string{"us-west-1", "ap-northeast-1"}

// defaultSubnet is for a cluster that lists none. CAPA then makes them in the region's first zones.
func defaultSubnet(p *pass, n *declared.Network, zone declared.Value) {
	if n.ExistingVPC || n.Unfinished {
		return
	}
	region, kind := catalog.ParseZone(zone.Text)
	limit, known := manifest.ParseInt(cmp.Or(n.ZoneLimit.Text, "3"))
	earlier, _ := slices.BinarySearch(p.catalog.Regions()[region].Zones, zone.Text)
	switch {
	case kind.Edge():
		p.report(zone.Place, "CAPA makes no subnet by itself in %s, which is a %s; list the cluster's subnets", zone.Text, kind)
	case known && earlier >= limit:
		const format = "CAPA makes subnets in only %d of the region's zones, which %s %s; " +
			"raise availabilityZoneUsageLimit, or list the cluster's subnets"
		isOrdered := cmp.Or(n.ZoneSelection.Text, "Ordered") == "Ordered"
		if isOrdered && (p.catalog.Own || !slices.Contains(regionsOfUnevenZones, region)) {
			p.report(zone.Place, format, limit, "leaves out", zone.Text)
		} else {
			p.reportAs(finding.Unproven, zone.Place, format, limit, "may leave out", zone.Text)
		}
	}
}

// namedSubnet is for a machine. CAPA takes a pool's subnets as they are named.
func namedSubnet(p *pass, g *declared.Group) {
	m, network := g.Machine, g.Cluster.Network
	if !m.FailureDomain || network == nil || len(m.Subnets) != 1 || !m.Subnets[0].Known() {
		return
	}
	id := m.Subnets[0]
	switch subnet, listed := network.Subnet(id.Text); {
	case subnet.Secondary:
		p.report(id.Place, "subnet %q is tagged as secondary, and CAPA launches no machine in such a one; name another", id.Text)
	case m.NeedsPublicSubnet.Text == "":
	case listed && !subnet.Public && !subnet.KindUnknown:
		p.report(id.Place, "publicIP needs a public subnet, and %q is private; name another, or remove publicIP", id.Text)
	case !listed && listsEveryID(network):
		p.report(id.Place, "with publicIP, CAPA takes only a subnet that the cluster lists; add %q to its network", id.Text)
	}
}

// logicalSubnets finds the cluster's own name for a subnet where AWS's id belongs. An overlay may yet fill that in.
func logicalSubnets(p *pass, g *declared.Group) {
	for _, id := range g.Machine.Subnets {
		if _, listed := g.Cluster.Network.Subnet(id.Text); listed && id.Known() && !strings.HasPrefix(id.Text, "subnet-") {
			const format = "%q is the cluster's own name for a subnet, and CAPA sends it to AWS as an id; use the real id, or a filter"
			p.reportAs(finding.Unproven, id.Place, format, id.Text)
		}
	}
}

// listsEveryID is false where CAPA has yet to make a subnet, or to find it by its block.
func listsEveryID(n *declared.Network) bool {
	lacksID := func(s declared.Subnet) bool {
		id := cmp.Or(s.ResourceID, s.ID)
		return !strings.HasPrefix(id, "subnet-") || manifest.IsPlaceholder(id)
	}
	return n.ExistingVPC && !n.Unfinished && n.Subnets != nil && !slices.ContainsFunc(n.Subnets, lacksID)
}

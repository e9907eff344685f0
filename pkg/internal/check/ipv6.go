package check

import (
	"net/netip"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

// What EKS needs for IPv6.
const (
	leastEKSVersion    = "1.21"
	leastVPCCNIVersion = "1.10.2"
)

func ipv6Types(p *pass, g *fleet.Group) {
	network := g.Declared.Cluster.Network
	eks := network != nil && network.EKS && network.IPv6.Text != ""
	// A group in a subnet of its own is judged by that subnet, and not by the VPC.
	uses := eks || g.Declared.Machine.PrimaryIPv6.Text == "enabled" ||
		network != nil && network.IPv6.Text != "" && g.Declared.Machine.Subnets == nil
	ipv6Only := ""
	for _, id := range g.Declared.Machine.Subnets {
		subnet, _ := network.Subnet(id.Text)
		if subnet.IPv6 || subnet.IPv6Block.Text != "" {
			uses = true
		}
		if subnet.IPv6Block.Text != "" && subnet.IPv4Block.Text == "" {
			ipv6Only = id.Text
		}
	}
	for t, place := range typesOf(g) {
		switch {
		case uses && catalog.Lacks(t.IPv6):
			p.report(place, "%s has no IPv6, which the group's network uses; choose a newer type", t.Name)
		case eks && t.Hypervisor == "xen":
			p.report(place, "%s is neither Nitro nor bare metal, which EKS with IPv6 needs; choose a newer type", t.Name)
		case ipv6Only != "" && t.Hypervisor == "xen":
			const fix = "choose a newer type, or give the subnet's cidrBlock"
			p.report(place, "%s is not Nitro, which the IPv6-only subnet %q needs; "+fix, t.Name, ipv6Only)
		}
	}
}

func ipv6EKS(p *pass, n *declared.Network) {
	if !n.EKS || n.IPv6.Text == "" {
		return
	}
	if n.Version.Before(leastEKSVersion) {
		const format = "EKS with IPv6 needs Kubernetes %s or later, and this is %q"
		p.report(n.Version.Place, format, leastEKSVersion, n.Version.Text)
	}
	if n.Addons.Text == "" && n.Version.Text != "" {
		const format = "with IPv6, CAPA needs at least one add-on under addons; list vpc-cni, %s or later"
		p.report(n.Addons.Place, format, leastVPCCNIVersion)
	} else if n.VPCCNI.Before(leastVPCCNIVersion) {
		p.report(n.VPCCNI.Place, "EKS with IPv6 needs vpc-cni %s or later, and this is %q", leastVPCCNIVersion, n.VPCCNI.Text)
	}
}

func ipv6Subnets(p *pass, n *declared.Network) {
	vpc, _ := netip.ParsePrefix(n.IPv6Block.Text)
	var earlier []netip.Prefix
	for _, subnet := range n.Subnets {
		value := subnet.IPv6Block
		if !value.Known() {
			continue
		}
		block, err := netip.ParsePrefix(value.Text)
		if err != nil || !block.Addr().Is6() {
			p.report(value.Place, "%q is not an IPv6 block, such as 2001:db8:0:1::/64", value.Text)
			continue
		}
		if bits := block.Bits(); bits < 44 || bits > 64 || bits%4 != 0 {
			p.report(value.Place, "%s cannot be a subnet's block; use /44 to /64, in steps of 4", block)
		}
		if vpc.IsValid() && (!vpc.Contains(block.Addr()) || block.Bits() < vpc.Bits()) {
			p.report(value.Place, "%s lies outside the VPC's block, %s", block, vpc)
		}
		if i := slices.IndexFunc(earlier, block.Overlaps); i >= 0 {
			p.report(value.Place, "%s overlaps another subnet's block, %s", block, earlier[i])
		}
		earlier = append(earlier, block)
	}
}

package node

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
)

// OfType gives the node that the group would boot on one type alone.
func (n *Node) OfType(t *catalog.InstanceType) *Node {
	if len(n.Types) == 1 && n.Types[0].Name == t.Name {
		return n
	}
	m := n.machine
	m.types = []*catalog.InstanceType{t}
	other, _ := predict(m)
	return other
}

// OfProfile gives the node that the group would boot if its image had a profile.
func (n *Node) OfProfile(p image.Profile) *Node {
	m := n.machine
	m.profile = &p
	m.image = m.group.FamilyUnder(&p)
	other, _ := predict(m)
	return other
}

// Family is that of the image.
func (n *Node) Family() *image.Family { return n.machine.image }

// Advertised is the amount of a resource that the autoscaler is told of.
func (n *Node) Advertised(r Resource) Amount {
	if n.machine.options.Allocatable {
		return r.Allocatable
	}
	return r.Capacity
}

// Sizes lists the types of the group's instance families that its region may offer, from the smallest.
func (n *Node) Sizes() (sizes []*catalog.InstanceType) {
	types := n.machine.catalog
	for _, name := range types.Names() {
		family, _, _ := strings.Cut(name, ".")
		if !slices.ContainsFunc(n.Types, func(t *catalog.InstanceType) bool { return strings.HasPrefix(t.Name, family+".") }) {
			continue
		}
		if offered, known := types.Offered(name, n.Region.Text); offered || !known {
			sizes = append(sizes, types.Type(name))
		}
	}
	// The sort is stable, and so leaves a numbered size before the bare metal one that equals it.
	slices.SortStableFunc(sizes, func(a, b *catalog.InstanceType) int {
		return cmp.Or(cmp.Compare(a.VCPUs, b.VCPUs), cmp.Compare(a.MemoryMiB, b.MemoryMiB))
	})
	return sizes
}

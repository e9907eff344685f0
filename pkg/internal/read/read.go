// Package read turns units into one [fleet.Fleet]. It is pure, and one resolver serves all of it.
package read

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/nodegroup"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Fleet gives the fleet that some units deploy. dumped has more resources of running clusters, which are in no unit.
func Fleet(deployed []*Unit, dumped ...*manifest.Resource) *fleet.Fleet {
	r := newReader(bundle.New(bundled(deployed), nil), deployed)
	r.addGroups()
	r.hasGroups = map[*finding.Resource]bool{}
	for _, g := range r.Groups {
		r.hasGroups[g.Declared.Cluster.Resource] = true
	}
	for _, item := range r.items {
		r.addCluster(item)
	}
	for _, item := range r.items {
		r.addOther(item)
		r.addObject(item)
	}
	for _, resource := range dumped {
		r.addDumped(resource, r.allOwners.of(resource))
	}
	r.dump.join(r.Fleet)
	for _, g := range r.Groups {
		addOwnSetbacks(g)
	}
	return r.Fleet
}

// Drafts gives the groups that some units would have, beside those that are deployed.
func Drafts(drafts, deployed []*Unit) []*fleet.Group {
	r := newReader(bundle.New(bundled(deployed), bundled(drafts)), drafts)
	r.addGroups()
	return slices.Concat(r.Groups, r.Repeats)
}

type reader struct {
	*fleet.Fleet
	items []item
	// owners has the clusters of each unit, and allOwners those of all.
	owners    map[*Unit]*owners
	allOwners *owners
	// hasGroups has the clusters that a counted group belongs to.
	hasGroups map[*finding.Resource]bool
	dump      dump
}

// item is a resource, with what it is read under.
type item struct {
	*manifest.Resource
	unit   *Unit
	groups *nodegroup.Reader
}

func (it item) isRepeat() bool { return it.unit.Source.Repeats[it.Unfilled()] }

func newReader(b *bundle.Bundle, units []*Unit) *reader {
	r := &reader{owners: map[*Unit]*owners{}, allOwners: newOwners(), Fleet: &fleet.Fleet{
		Networks: map[*fleet.Unit][]*declared.Network{},
		Findings: map[*fleet.Unit][]finding.Finding{},
	}}
	// Units share a reader where they can, so that a class is read once for all.
	readers := map[*image.Known]*nodegroup.Reader{}
	for _, u := range units {
		images := u.options.Images
		if readers[images] == nil {
			readers[images] = nodegroup.NewReader(b, *cmp.Or(images, &image.Known{}))
		}
		r.owners[u] = newOwners()
		r.items = slices.Grow(r.items, len(u.Deploys()))
		for _, resource := range u.Deploys() {
			r.items = append(r.items, item{Resource: resource, unit: u, groups: readers[images]})
		}
	}
	return r
}

func (it item) contents() nodegroup.Contents {
	if !it.unit.covers(&it.Resource.Resource) {
		return nodegroup.Contents{}
	}
	return it.groups.Read(it.Resource)
}

func (r *reader) addGroups() {
	for i, contents := range parallel.Map(r.items, item.contents) {
		r.addContents(r.items[i], contents)
	}
	r.Groups = joinGenerated(r.Groups)
}

func (r *reader) addContents(it item, contents nodegroup.Contents) {
	unit := it.unit.InFleet
	r.Findings[unit] = append(r.Findings[unit], contents.Findings...)
	if contents.Network != nil {
		r.Networks[unit] = append(r.Networks[unit], contents.Network)
	}
	for _, group := range contents.Unread {
		r.addUnread(it, group)
	}
	for _, d := range contents.Groups {
		g := &fleet.Group{Declared: d, Unit: unit}
		switch {
		case d.Kind == declared.ControlPlane:
			r.ControlPlanes = append(r.ControlPlanes, g)
		case it.isRepeat():
			r.Repeats = append(r.Repeats, g)
		default:
			r.Groups = append(r.Groups, g)
		}
	}
}

func (r *reader) addCluster(it item) {
	cluster := it.cluster()
	if cluster == nil || it.isRepeat() && !r.hasGroups[cluster.Resource] {
		return
	}
	r.owners[it.unit].add(cluster)
	r.allOwners.add(cluster)
	if it.unit.covers(cluster.Resource) {
		r.Clusters = append(r.Clusters, cluster)
	}
}

// cluster gives one that is on AWS, or whose provider cannot be told.
func (it item) cluster() *fleet.Cluster {
	if it.Is("eksctl.io", "ClusterConfig") {
		return readEksctl(it.Resource, it.unit.InFleet)
	}
	if !it.Is(nodegroup.CoreGroup, "Cluster") {
		return nil
	}
	d := it.groups.Cluster(it.Resource)
	if d.OtherProvider {
		return nil
	}
	cluster := &fleet.Cluster{Resource: d.Resource, Unit: it.unit.InFleet}
	if network := d.Network; network != nil {
		cluster.Region = network.Region
		cluster.IPv6 = new(network.IPv6.Text != "")
		cluster.EKSName = network.EKSName
	}
	return cluster
}

func (r *reader) addOther(it item) {
	resource, unit := &it.Resource.Resource, it.unit.InFleet
	switch {
	case it.isRepeat():
	case it.Is(nodegroup.InfrastructureGroup, "AWSFargateProfile") && it.unit.covers(resource):
		cluster := it.groups.ClusterNamed(it.Get("spec", "clusterName"))
		profile := readFargateProfile(it.Resource)
		r.Compute = append(r.Compute, fleet.Compute{Resource: resource, Unit: unit, Cluster: cluster.Resource, Fargate: &profile})
	case IsDumped(it.Resource):
		if cluster, covered := r.clusterOf(it); covered {
			r.addDumped(it.Resource, &cluster)
		}
	default:
		r.addCompute(it)
	}
}

// addDumped takes a nil cluster if the input cannot tell.
func (r *reader) addDumped(resource *manifest.Resource, cluster *fleet.Cluster) {
	if isPart(resource) {
		r.dump.parts = append(r.dump.parts, resource)
		return
	}
	n := readNode(resource, cmp.Or(cluster, &fleet.Cluster{}).Resource)
	r.Nodes = append(r.Nodes, n)
	r.dump.nodes = append(r.dump.nodes, dumpedNode{Node: n, resource: resource})
}

func (r *reader) addCompute(it item) {
	compute, ok := readCompute(it.Resource)
	if !ok {
		return
	}
	if cluster, covered := r.clusterOf(it); covered {
		compute.Resource = &it.Resource.Resource
		compute.Unit = it.unit.InFleet
		compute.Cluster = cluster.Resource
		compute.Region = cluster.Region
		r.Compute = append(r.Compute, compute)
	}
}

// clusterOf looks in the resource's own unit first. It gives an empty cluster if the input cannot tell.
func (r *reader) clusterOf(it item) (cluster fleet.Cluster, covered bool) {
	owners := r.owners[it.unit]
	if !owners.mayOwn(it.Resource) {
		owners = r.allOwners
	}
	owner := owners.of(it.Resource)
	if owner == nil {
		return fleet.Cluster{}, true
	}
	return *owner, it.unit.covers(owner.Resource)
}

package report

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// inventory is one cluster's report while it is being built.
type inventory struct {
	*Cluster
	catalog *catalog.Catalog
	// controllerNamespace is where Karpenter's Deployment runs.
	controllerNamespace string
	// classTraits come from Karpenter's node classes.
	classTraits []traits
	nodes       []*fleet.Node
}

// Build reports on a fleet whose nodes are predicted.
func Build(f *fleet.Fleet, types *catalog.Catalog) Report {
	byResource := map[*finding.Resource]*inventory{}
	var all []*inventory
	for _, c := range f.Clusters {
		byResource[c.Resource] = newInventory(c, types)
		all = append(all, byResource[c.Resource])
	}
	rest := &inventory{Cluster: &Cluster{}, catalog: types}
	of := func(cluster *finding.Resource) *inventory { return cmp.Or(byResource[cluster], rest) }
	for _, g := range f.Groups {
		of(g.Declared.Cluster.Resource).addGroup(g)
	}
	for _, c := range f.Compute {
		of(c.Cluster).addCompute(c)
	}
	for _, n := range f.Nodes {
		inv := of(n.Cluster)
		inv.nodes = append(inv.nodes, n)
	}
	if len(rest.Evidence)+len(rest.NodeGroups)+len(rest.nodes)+len(rest.NotRead) > 0 ||
		rest.Features.ClusterAutoscaler != nil {
		all = append(all, rest)
	}
	report := Report{Clusters: []*Cluster{}, Coverage: f.Coverage}
	var groups []*NodeGroup
	for _, inv := range all {
		inv.finish()
		report.Clusters = append(report.Clusters, inv.Cluster)
		groups = append(groups, inv.NodeGroups...)
	}
	report.Totals = totalsOf(groups)
	return report
}

func newInventory(c *fleet.Cluster, types *catalog.Catalog) *inventory {
	r := c.Resource
	inv := &inventory{catalog: types, Cluster: &Cluster{
		Name: new(r.Name), Namespace: orNull(r.Namespace), File: orNull(r.File), Root: c.Unit.Name, Region: known(c.Region.Text),
	}}
	inv.key = c.Key()
	inv.Features.IPv6 = c.IPv6
	if c.Eksctl != nil {
		inv.addEksctl(c.Eksctl)
	}
	return inv
}

func (inv *inventory) finish() {
	inv.addNodes()
	inv.setStrategy()
	inv.setTotals()
	inv.setFeatures()
	if inv.Region == nil {
		inv.takeGroupsRegion()
	}
	if inv.Strategy == autoMode && inv.Karpenter != nil {
		inv.Karpenter.Version = nil
	} else if inv.Karpenter != nil && inv.Karpenter.Version == nil {
		inv.unconfirm("karpenter.version", "the input has no Karpenter Deployment with an image tag")
	}
}

func (inv *inventory) saw(method, source string) {
	inv.Evidence = append(inv.Evidence, Evidence{Method: method, Source: source})
}

func (inv *inventory) unconfirm(key, reason string) {
	inv.Unconfirmed = append(inv.Unconfirmed, Unconfirmed{Key: key, Reason: reason})
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// known is null for a placeholder too.
func known(text string) *string {
	if manifest.IsPlaceholder(text) {
		return nil
	}
	return orNull(text)
}

func number(n int, ok bool) *int {
	if !ok {
		return nil
	}
	return &n
}

func appendNew(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// takeGroupsRegion is for groups that state their own, as OpenShift's do.
func (inv *inventory) takeGroupsRegion() {
	var regions []string
	for _, g := range inv.NodeGroups {
		regions = appendNew(regions, shown(known(g.source.region)))
	}
	switch {
	case len(regions) == 1:
		inv.Region = &regions[0]
	case regions != nil:
		inv.unconfirm("region", "the groups are in "+list(regions))
	case inv.NotRead != nil:
		inv.unconfirm("region", "nothing that was read states it")
	default:
		inv.unconfirm("region", "nothing in the input states it")
	}
}

package read

import (
	"cmp"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/nodegroup"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// dump is what the input shows of running clusters.
type dump struct {
	nodes []dumpedNode
	// parts are what controllers make for a group: its Machines, its MachineSets, and what a Machine refers to.
	parts []*manifest.Resource
}

type dumpedNode struct {
	*fleet.Node
	resource *manifest.Resource
}

// IsDumped reports whether a resource is a Node, or one that a controller has made for a group.
func IsDumped(r *manifest.Resource) bool { return r.Is("", "Node") || isPart(r) }

func isPart(r *manifest.Resource) bool {
	switch r.Group {
	case nodegroup.OpenShiftGroup:
		return r.Kind == "Machine"
	case nodegroup.CoreGroup:
		return r.Kind == "Machine" || r.Kind == "MachineSet"
	case nodegroup.InfrastructureGroup:
		return r.Kind == "AWSMachine"
	}
	return r.Group == nodegroup.BootstrapGroup && r.Annotation(clusterv1.TemplateClonedFromNameAnnotation) != ""
}

// join is the one place that gives each group its Nodes and its setbacks.
func (d *dump) join(f *fleet.Fleet) {
	if d.nodes == nil && d.parts == nil {
		return
	}
	groups, parts := indexGroups(f), indexParts(d.parts)
	for _, n := range d.nodes {
		lineage := parts.of(n.resource)
		n.Group, n.Unused = groups.ofNode(n, lineage)
		if n.Group == nil {
			continue
		}
		n.Cluster = cmp.Or(n.Group.Declared.Cluster.Resource, n.Cluster)
		n.ClusterName, n.ClusterNamespace = n.Group.Declared.Cluster.Name, n.Group.Declared.Namespace()
		n.Group.Nodes = append(n.Group.Nodes, n.Node)
		if n.Unused = whyUnreadable(n.Node); n.Unused == "" {
			n.Unused = whyOutdated(n.Node, lineage)
			n.IsOutdated = n.Unused != ""
		}
	}
	for _, part := range d.parts {
		setback, ok := setbackOf(part)
		machine := parts.machineOf(part)
		if !ok || isPastLaunch(machine) {
			continue
		}
		lineage := parts.ofMachine(machine)
		if part.Kind == "MachineSet" {
			lineage.set = part
		}
		for _, g := range groups.ofPart(cmp.Or(machine, part)) {
			if !lineage.isMarkedOutdated() && otherTemplate(lineage, g.Declared) == "" {
				g.Setbacks = append(g.Setbacks, setback)
			}
		}
	}
}

// partIndex finds the parts of one machine.
type partIndex struct {
	byName map[partKey]*manifest.Resource
	// byNode has the Machines under their Node's name, and under their providerID.
	byNode map[string][]*manifest.Resource
}

type partKey struct{ kind, namespace, name string }

func indexParts(parts []*manifest.Resource) partIndex {
	index := partIndex{byName: map[partKey]*manifest.Resource{}, byNode: map[string][]*manifest.Resource{}}
	for _, r := range parts {
		index.byName[partKey{kind: r.Kind, namespace: r.Namespace, name: r.Name}] = r
		for _, key := range []string{r.Get("status", "nodeRef", "name").Text(), r.Get("spec", "providerID").Text()} {
			if key != "" && r.Kind == "Machine" {
				index.byNode[key] = append(index.byNode[key], r)
			}
		}
	}
	return index
}

func (index partIndex) named(kind, namespace, name string) *manifest.Resource {
	return cmp.Or(index.byName[partKey{kind: kind, namespace: namespace, name: name}], index.byName[partKey{kind: kind, name: name}])
}

// lineage is what the dump has of a Node's making. Each may be nil.
type lineage struct{ machine, set, infrastructure, bootstrap *manifest.Resource }

func (index partIndex) of(node *manifest.Resource) lineage {
	l := index.ofMachine(index.machineOfNode(node))
	if l.set == nil && node.Annotation(clusterv1.OwnerKindAnnotation) == "MachineSet" {
		namespace := node.Annotation(clusterv1.ClusterNamespaceAnnotation)
		l.set = index.named("MachineSet", namespace, node.Annotation(clusterv1.OwnerNameAnnotation))
	}
	return l
}

// ofMachine gives an empty lineage for nil.
func (index partIndex) ofMachine(machine *manifest.Resource) lineage {
	l := lineage{machine: machine}
	if machine == nil {
		return l
	}
	referred := func(ref manifest.Field) *manifest.Resource {
		return index.named(ref.Get("kind").Text(), l.machine.Namespace, ref.Get("name").Text())
	}
	l.set = index.named("MachineSet", l.machine.Namespace, ownerOf(l.machine, "MachineSet", clusterv1.MachineSetNameLabel))
	l.infrastructure = referred(l.machine.Get("spec", "infrastructureRef"))
	l.bootstrap = referred(l.machine.Get("spec", "bootstrap", "configRef"))
	return l
}

// machineOfNode trusts a name only where no providerID says otherwise, since two VPCs may give one name to two nodes.
func (index partIndex) machineOfNode(node *manifest.Resource) *manifest.Resource {
	id, cluster := node.Get("spec", "providerID").Text(), statedCluster(node)
	if same := index.byNode[id]; same != nil {
		return same[0]
	}
	named := slices.DeleteFunc(slices.Clone(index.byNode[node.Name]), func(machine *manifest.Resource) bool {
		return conflict(id, machine.Get("spec", "providerID").Text()) || conflict(cluster, statedCluster(machine))
	})
	return only(named)
}

// conflict reports whether two texts are both there, and differ.
func conflict(a, b string) bool { return a != "" && b != "" && a != b }

// machineOf gives the Machine that a part is, or that owns it, or nil.
func (index partIndex) machineOf(part *manifest.Resource) *manifest.Resource {
	if part.Kind == "Machine" {
		return part
	}
	return index.named("Machine", part.Namespace, ownerOf(part, "Machine", ""))
}

// ownerOf names a resource's owner of one kind: by its references, or else by a label.
func ownerOf(r *manifest.Resource, kind, label string) string {
	for _, owner := range r.Get("metadata", "ownerReferences").Items() {
		if owner.Get("kind").Text() == kind {
			return owner.Get("name").Text()
		}
	}
	return r.Get("metadata", "labels", label).Text()
}

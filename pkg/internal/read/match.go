package read

import (
	"cmp"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/topology"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const (
	rosaPoolLabel     = "hypershift.openshift.io/nodePool"
	openShiftSetLabel = "machine.openshift.io/cluster-api-machineset"
	// A generated name is cut to this length before its random end, which has five characters.
	longestStem, randomEnd = 58, 5
)

// groupIndex has the groups under each name that a Node or a Machine may know them by.
type groupIndex map[alias][]*fleet.Group

type alias struct {
	kind aliasKind
	name string
}

type aliasKind int

const (
	ownName aliasKind = iota
	// workerName is a worker's in its topology.
	workerName
	// stem is the start of the names that are generated for the group's own objects, or for a worker's group.
	stem
	// serviceName is the group's in EKS, ROSA or eksctl.
	serviceName
)

func indexGroups(f *fleet.Fleet) groupIndex {
	index := groupIndex{}
	groups := slices.Clone(f.Groups)
	for _, c := range f.Clusters {
		if c.Eksctl != nil {
			groups = append(groups, c.Eksctl.Groups...)
		}
	}
	for _, g := range groups {
		for _, a := range aliasesOf(g.Declared) {
			if a.name != "" && !slices.Contains(index[a], g) {
				index[a] = append(index[a], g)
			}
		}
	}
	return index
}

func aliasesOf(d *declared.Group) []alias {
	running := d.Running()
	aliases := []alias{
		{ownName, running.Name},
		{workerName, d.GeneratedFor},
	}
	if isEksctls := !strings.HasPrefix(d.Kind, "Machine"); isEksctls || d.Manager == declared.EKS || d.Manager == declared.ROSA {
		aliases = append(aliases, alias{serviceName, cmp.Or(running.EKSGroup.Name, running.EKSGroup.DefaultName, running.ROSAPool, running.Name)})
	}
	if !d.Worker {
		return append(aliases, alias{stem, cut(d.Name + "-")})
	}
	aliases = append(aliases, alias{workerName, d.Name}, alias{stem, cut(d.Cluster.Name + "-" + d.Name + "-")})
	if d.Generated != nil {
		aliases = append(aliases, alias{stem, cut(running.Name + "-")})
	}
	return aliases
}

func cut(stem string) string { return stem[:min(len(stem), longestStem)] }

// clue is a name that something gives for its group.
type clue struct {
	alias
	// kinds are those that the group may have, and is nil for any.
	kinds []string
	// workersOnly says that it lies too far from the name of any other group.
	workersOnly bool
}

// whereabouts is what is known of the cluster that something is in.
type whereabouts struct {
	name, namespace string
	// nearest is the cluster that the input suggests.
	nearest *finding.Resource
}

// String is an ending for a message.
func (w whereabouts) String() string {
	if w.name == "" {
		return ""
	}
	return "; it says that its cluster is " + strings.TrimPrefix(w.namespace+"/"+w.name, "/")
}

// ofNode gives a Node's group, or else why it has none.
func (index groupIndex) ofNode(n dumpedNode, l lineage) (*fleet.Group, string) {
	if n.Labels["karpenter.sh/nodepool"] != "" || slices.Contains([]string{"auto", "fargate"}, n.Labels["eks.amazonaws.com/compute-type"]) {
		return nil, "Karpenter, Auto Mode or Fargate runs it"
	}
	where := whereabouts{name: n.ClusterName, namespace: n.ClusterNamespace, nearest: n.Cluster}
	found := index.candidates(n, l, where)
	// A dump of the management cluster has a copy of each group, and it is git's that a Node should agree with.
	found = preferring(found, func(g *fleet.Group) bool { return !g.Declared.Live })
	found = preferring(found, func(g *fleet.Group) bool { return n.Cluster != nil && g.Declared.Cluster.Resource == n.Cluster })
	switch len(found) {
	case 0:
		return nil, "no node group in the input is known to be its own" + where.String()
	case 1:
		return found[0], ""
	}
	return nil, "several node groups could be its own; give it with one cluster's folder"
}

func (index groupIndex) candidates(n dumpedNode, l lineage, where whereabouts) []*fleet.Group {
	if part := cmp.Or(l.machine, l.set); part != nil {
		if found := index.ofPart(part); found != nil {
			return found
		}
	}
	if pool := n.Labels[rosaPoolLabel]; pool != "" { // its annotations tell of HyperShift's own Cluster API
		return index.ofROSAPool(pool, whereabouts{nearest: where.nearest})
	}
	return index.find(cluesOfNode(n), where)
}

// preferring gives the groups that pass a test, or all if none does.
func preferring(groups []*fleet.Group, passes func(*fleet.Group) bool) []*fleet.Group {
	if some := slices.DeleteFunc(slices.Clone(groups), func(g *fleet.Group) bool { return !passes(g) }); len(some) > 0 {
		return some
	}
	return groups
}

func (index groupIndex) ofPart(part *manifest.Resource) []*fleet.Group {
	labels := part.Get("metadata", "labels")
	var clues []clue
	for _, label := range topology.NameLabels {
		clues = append(clues, clue{alias: alias{workerName, labels.Get(label).Text()}})
	}
	named := func(kind, label string) clue {
		return clue{alias: alias{ownName, ownerOf(part, kind, label)}, kinds: []string{kind}}
	}
	clues = append(clues,
		named("MachineDeployment", clusterv1.MachineDeploymentNameLabel), named("MachinePool", clusterv1.MachinePoolNameLabel),
		named("MachineSet", clusterv1.MachineSetNameLabel), named("MachineSet", openShiftSetLabel),
	)
	if part.Kind == "MachineSet" {
		clues = append(clues, clue{alias: alias{ownName, part.Name}, kinds: []string{part.Kind}})
	}
	cluster := cmp.Or(statedCluster(part), part.Get("spec", "clusterName").Text())
	return index.find(clues, whereabouts{name: cluster, namespace: part.Namespace})
}

// cluesOfNode goes by the pool's label, and then by the name of the Node's owner, or else of its Machine.
func cluesOfNode(n dumpedNode) []clue {
	pool := cmp.Or(n.Labels[declared.EKSNodeGroupLabel], n.Labels["alpha.eksctl.io/nodegroup-name"])
	clues := []clue{{alias: alias{serviceName, pool}}}
	owner := n.resource.Annotation(clusterv1.OwnerNameAnnotation)
	_, openShiftMachine, _ := strings.Cut(n.resource.Annotation("machine.openshift.io/machine"), "/")
	switch kind := n.resource.Annotation(clusterv1.OwnerKindAnnotation); {
	case kind == "MachinePool":
		return slices.Concat(clues, []clue{{alias: alias{ownName, owner}, kinds: []string{kind}}}, stemsOf(owner, 0, kind))
	case kind == "MachineSet":
		return slices.Concat(clues, []clue{{alias: alias{ownName, owner}, kinds: []string{kind}}}, stemsOf(owner, 1, "MachineDeployment"))
	case kind != "": // a control plane
		return nil
	case openShiftMachine != "":
		return append(clues, stemsOf(openShiftMachine, 1, "MachineSet")...)
	}
	name := cmp.Or(owner, n.resource.Annotation(clusterv1.MachineAnnotation))
	return slices.Concat(clues, []clue{{alias: alias{ownName, name}}}, stemsOf(name, 2))
}

// stemsOf takes a generated end off a name for each level up to the group, and one more for a worker.
func stemsOf(name string, levels int, kinds ...string) (clues []clue) {
	for level := range levels + 1 {
		start := name[:strings.LastIndexByte(name, '-')+1]
		// Older releases of Cluster API ended a MachineSet's name in a hash of nine or ten.
		if end := len(name) - len(start); len(name) == longestStem+randomEnd {
			start = name[:longestStem]
		} else if start == "" || end != randomEnd && end != 9 && end != 10 {
			break
		}
		clues = append(clues, clue{alias: alias{stem, start}, kinds: kinds, workersOnly: level == levels})
		name = strings.TrimSuffix(start, "-")
	}
	return clues
}

// ofROSAPool tries each end of the label. That starts with the cluster's name, or with a prefix that git need not show.
func (index groupIndex) ofROSAPool(label string, where whereabouts) []*fleet.Group {
	var clues []clue
	for end, more := label, true; more; _, end, more = strings.Cut(end, "-") {
		clues = append(clues, clue{alias: alias{serviceName, end}, kinds: []string{"MachinePool"}})
	}
	found := index.find(clues, where)
	found = preferring(found, func(g *fleet.Group) bool { return strings.HasPrefix(label, g.Declared.Cluster.Name+"-") })
	return slices.DeleteFunc(found, func(g *fleet.Group) bool {
		pool, isOfCluster := strings.CutPrefix(label, g.Declared.Cluster.Name+"-")
		return g.Declared.Manager != declared.ROSA || isOfCluster && pool != cmp.Or(g.Declared.ROSAPool, g.Declared.Name)
	})
}

// find gives the groups of the first clue that leads to any.
func (index groupIndex) find(clues []clue, where whereabouts) []*fleet.Group {
	for _, c := range clues {
		found := slices.DeleteFunc(slices.Clone(index[c.alias]), func(g *fleet.Group) bool {
			d := g.Declared
			return c.kinds != nil && !slices.Contains(c.kinds, d.Kind) || c.workersOnly && !d.Worker || !where.mayHold(d)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (w whereabouts) mayHold(d *declared.Group) bool {
	if conflict(w.namespace, d.Namespace()) {
		return false
	}
	if w.name == "" {
		return w.nearest == nil || d.Cluster.Resource == nil || d.Cluster.Resource == w.nearest
	}
	return !conflict(w.name, d.Cluster.Name) || w.nearest != nil && d.Cluster.Resource == w.nearest
}

package annotation

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// The aws provider turns EKS's own tags into these two labels, and asks EKS for the group that they name.
// A label/ tag of the same key overwrites one, and then the pool's labels and taints are not found.
const (
	clusterNameLabel = "cluster-name"
	groupNameLabel   = "nodegroup-name"
)

// nameByDefault stands for one that CAPA will make up. Of that, only the underscore is sure.
const nameByDefault = "(NAMESPACE_NAME)"

// lookupNames gives the right value of each of the two labels, or "" where the manifests do not say. It is nil outside EKS.
func lookupNames(g *declared.Group, n *node.Node) map[string]string {
	if g.Manager != declared.EKS {
		return nil
	}
	names := map[string]string{clusterNameLabel: "", groupNameLabel: cmp.Or(g.EKSGroup.Name, nameByDefault)}
	if network := g.Cluster.Network; network != nil && network.EKS {
		names[clusterNameLabel] = cmp.Or(network.EKSName, network.DefaultEKSName, nameByDefault)
	}
	if name, ok := n.Label(declared.EKSNodeGroupLabel); ok {
		names[groupNameLabel] = name
	}
	return names
}

// lookupEffect is what a tag for one of the two labels does.
type lookupEffect int

const (
	findsPool lookupEffect = iota
	// mayHidePool is for where the right name is not known.
	mayHidePool
	hidesPool
)

func effectOnLookup(value, right string) lookupEffect {
	switch {
	case value == "":
		return hidesPool
	case value == right, manifest.IsPlaceholder(value):
		return findsPool
	case right == "", manifest.IsPlaceholder(right), right == nameByDefault && strings.Contains(value, "_"):
		return mayHidePool
	}
	return hidesPool
}

// askEKS adds what the provider gets from EKS, unless a tag has hidden the group.
func (i *Imagined) askEKS(g *declared.Group, n *node.Node, tags map[string]string) {
	isHidden := false
	names := lookupNames(g, n)
	for _, key := range slices.Sorted(maps.Keys(names)) {
		if value, isTagged := tags[labelTag+key]; isTagged {
			isHidden = isHidden || effectOnLookup(value, names[key]) != findsPool
		} else {
			i.Labels[key] = cmp.Or(names[key], "(its name in EKS)")
			i.Invented = append(i.Invented, key)
		}
	}
	if isHidden {
		return
	}
	for _, key := range []string{declared.EKSCapacityTypeLabel, declared.EKSNodeGroupLabel} {
		if value, ok := n.Label(key); ok {
			i.Labels[key] = value
		}
	}
	for _, label := range g.Labels {
		if !label.OnMachine {
			i.Labels[label.Key] = label.Value
		}
	}
	for _, taint := range g.Taints {
		i.Taints = append(i.Taints, taint.ForScheduler())
	}
}

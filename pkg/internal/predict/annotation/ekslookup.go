package annotation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// The aws provider turns EKS's own tags into these two labels, and asks EKS for the group that they name.
// A label/ tag of the same key overwrites one, and then the pool's labels and taints are not found.
const (
	clusterNameLabel = "cluster-name"
	groupNameLabel   = "nodegroup-name"
)

// describedLabels are set from EKS's answer, over any tag.
var describedLabels = []string{"amiType", "k8sVersion"}

// lookupNames gives the right value of each of the two labels, or "" where the manifests do not say. It is nil outside EKS.
func lookupNames(g *declared.Group, n *node.Node) map[string]string {
	if g.Manager != declared.EKS {
		return nil
	}
	names := map[string]string{clusterNameLabel: "", groupNameLabel: g.EKSGroup.Name}
	if network := g.Cluster.Network; network != nil {
		names[clusterNameLabel] = cmp.Or(network.EKSName, network.DefaultEKSName)
	}
	if name, ok := n.Label(declared.EKSNodeGroupLabel); ok {
		names[groupNameLabel] = name
	}
	return names
}

// misleads reports whether a tag's value for one of the two labels is not known to be the right one.
func misleads(value, right string) bool { return value == "" || value != right }

// askEKS adds what the provider gets from EKS, unless a tag has hidden the group.
func (i *Imagined) askEKS(g *declared.Group, n *node.Node, tags map[string]string) {
	isHidden := false
	names := lookupNames(g, n)
	for _, key := range slices.Sorted(maps.Keys(names)) {
		if value, isTagged := tags[labelTag+key]; isTagged {
			isHidden = isHidden || misleads(value, names[key])
		} else {
			i.invent(key, names[key])
		}
	}
	if isHidden {
		return
	}
	for _, key := range describedLabels {
		i.invent(key, "")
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

func (i *Imagined) invent(key, value string) {
	i.Labels[key] = cmp.Or(value, "(from EKS)")
	i.Invented = append(i.Invented, key)
}

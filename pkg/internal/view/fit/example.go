package fit

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// exampleOf gives a Node that the autoscaler would copy, or nil. It takes any that is ready and not cordoned;
// of those this is the likeliest to stand for a new one, and has the least memory.
func exampleOf(g *fleet.Group) *fleet.Node {
	isUnfit := func(n *fleet.Node) bool { return n.NotReady || n.Cordoned || n.Unused != "" && !n.IsOutdated }
	fit := slices.DeleteFunc(slices.Clone(g.Nodes), isUnfit)
	if len(fit) == 0 {
		return nil
	}
	memoryOf := func(n *fleet.Node) int64 {
		amount, _ := node.Reported(n.Allocatable, string(corev1.ResourceMemory))
		return amount
	}
	return slices.MinFunc(fit, func(a, b *fleet.Node) int {
		return cmp.Or(cmp.Compare(a.Unused, b.Unused), cmp.Compare(len(a.Taints), len(b.Taints)), cmp.Compare(memoryOf(a), memoryOf(b)))
	})
}

// believe puts a group's real Node in the place of what the annotations and the manifests say.
func (t *target) believe(example *fleet.Node) {
	t.example = example
	if t.standing != nil {
		t.standing = copied(t.like(example, example.Taints))
	}
	if example.IsOutdated { // a new machine comes from the present template
		return
	}
	passes := node.IsPassingTaint
	if t.Node != nil {
		passes = t.Node.Passes
	}
	t.real = t.like(example, slices.DeleteFunc(slices.Clone(example.Taints), func(taint declared.Taint) bool { return passes(taint.Key) }))
}

// like builds a new node that is as a real one, with its DaemonSets and no other pod.
func (t *target) like(n *fleet.Node, taints []declared.Taint) *candidate {
	c := &candidate{isReal: true, free: corev1.ResourceList{}}
	for name, text := range n.Allocatable {
		c.free[corev1.ResourceName(name)], _ = node.ParseQuantity(text)
	}
	c.node.Name = newNodeName
	c.node.Labels = map[string]string{}
	maps.Copy(c.node.Labels, n.Labels)
	c.node.Labels[corev1.LabelHostname] = newNodeName
	for _, taint := range taints {
		c.node.Spec.Taints = append(c.node.Spec.Taints, taint.ForScheduler())
	}
	c.place(t.daemons, false)
	return c
}

func (t *target) basis() string {
	if t.example.IsOutdated {
		return "going by the Node " + t.example.Name + ", which the autoscaler copies though it is of an older template"
	}
	return "going by the Node " + t.example.Name
}

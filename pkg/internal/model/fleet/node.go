package fleet

import (
	"cmp"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Node is a Node object: one that really booted.
type Node struct {
	Name  string
	Place finding.Place
	// Cluster is nil if the input cannot tell.
	Cluster *finding.Resource
	// ClusterName is its group's, or else the one that it states. That and the ClusterNamespace may be empty.
	ClusterName, ClusterNamespace string
	// Group is nil if the input has none for it, or cannot tell which.
	Group *Group
	// Unused says why it tells nothing of a prediction: it has no group, its figures cannot be read, or it IsOutdated.
	Unused string
	// IsOutdated says that it is not of the group's present template.
	IsOutdated bool

	Labels                    map[string]string
	Taints                    []declared.Taint
	Capacity, Allocatable     map[string]string
	KubeletVersion, OS, Image string
	NotReady, Cordoned        bool
}

// InstanceType is empty until the cloud provider has labelled the node.
func (n *Node) InstanceType() string {
	return cmp.Or(n.Labels[corev1.LabelInstanceTypeStable], n.Labels[corev1.LabelInstanceType])
}

// IsSettled reports whether it has the labels, taints and devices that it will keep.
func (n *Node) IsSettled() bool {
	return !n.NotReady && !slices.ContainsFunc(n.Taints, func(t declared.Taint) bool { return node.IsUninitializedTaint(t.Key) })
}

// Sample is a real Node, beside what its group predicts for its instance type.
type Sample struct {
	*Node
	Predicted *node.Node
}

// Samples yields the Nodes that the group's prediction should hold for.
func (g *Group) Samples() iter.Seq[Sample] {
	return func(yield func(Sample) bool) {
		for _, n := range g.Nodes {
			if n.Unused == "" && g.Node != nil && !yield(g.SampleOf(n)) {
				return
			}
		}
	}
}

// SampleOf is for a group whose node is known.
func (g *Group) SampleOf(n *Node) Sample {
	if i := slices.IndexFunc(g.Node.Types, func(t *catalog.InstanceType) bool { return t.Name == n.InstanceType() }); i >= 0 {
		return Sample{Node: n, Predicted: g.Node.OfType(g.Node.Types[i])}
	}
	return Sample{Node: n, Predicted: g.Node}
}

// HasOtherCapacity reports whether the machine itself is not the predicted one, as with
// a volume of another size or with hyperthreading off. A file system may take a tenth more than others.
func (s Sample) HasOtherCapacity(figure node.Figure) bool {
	r := figure.Of(s.Predicted)
	capacity, ok := node.Reported(s.Capacity, figure.Name)
	least := r.Visible
	if figure.Signal != "" {
		least -= r.Capacity.Value / 10
	}
	return ok && (capacity < least || capacity > r.Capacity.Value)
}

// LastingTaints leaves out those that tell of a passing state.
func (s Sample) LastingTaints() []declared.Taint {
	return slices.DeleteFunc(slices.Clone(s.Taints), func(t declared.Taint) bool { return s.Predicted.Passes(t.Key) })
}

// Setback is what a dump shows of why a group's new machines do not become Nodes.
type Setback struct {
	Resource *finding.Resource
	Message  string
	// IsFailure is false for a machine that may only be slow.
	IsFailure bool
}

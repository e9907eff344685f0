package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Size is the smallest instance type of a group's family that would hold a pod.
type Size struct {
	*Identity
	InstanceType string `json:"instanceType"`
}

// resized is the node that a group would boot with another instance type.
type resized struct {
	*candidate
	instanceType string
}

// smallestSize takes the first group that is too small, and for which a size would do.
func smallestSize(w *workload, ranked []ranking) *Size {
	for _, r := range ranked {
		if r.Node == nil {
			continue
		}
		own := r.ownSize()
		if !own.isShort(w) {
			continue
		}
		present := reasonsOf(own.mismatches(w))
		isNew := func(o obstacle) bool { return !slices.Contains(present, o.reason) }
		for _, size := range r.sizes() {
			if !size.isShort(w) && !slices.ContainsFunc(size.mismatches(w), isNew) {
				return &Size{Identity: r.identity, InstanceType: size.instanceType}
			}
		}
	}
	return nil
}

// isShort reports whether the node may lack something that a larger type has more of.
func (c *candidate) isShort(w *workload) bool {
	var j Judgement
	for _, need := range w.needs {
		bySize := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods}
		if !c.unknown[need.name] && (slices.Contains(bySize, need.name) || catalog.IsAccelerator(string(need.name))) {
			c.weigh(need, &j)
		}
	}
	return j.obstacles != nil || j.Marginal != nil
}

func (t *target) resizeAll() (sizes []resized) {
	for _, size := range t.Node.Sizes() {
		sizes = append(sizes, resized{candidate: t.resize(t.Node.OfType(size)), instanceType: size.Name})
	}
	return sizes
}

// resize gives what both the autoscaler and the scheduler would find free on a node.
func (t *target) resize(n *node.Node) *candidate {
	c := booted(n)
	c.trust(t.Group, t.annotated, t.Change)
	if t.example != nil && !t.example.IsOutdated {
		c.takeUnforeseen(t.SampleOf(t.example))
	}
	told := resource.NewMilliQuantity(n.Advertised(n.CPU).Value, resource.DecimalSI)
	told.Sub(kubeProxy[corev1.ResourceCPU])
	if told.Cmp(c.free[corev1.ResourceCPU]) < 0 {
		c.free[corev1.ResourceCPU] = *told
	}
	c.place(t.daemons, false)
	return c
}

// takeUnforeseen takes away what a real Node lacks of its prediction, since another size would lack it too.
func (c *candidate) takeUnforeseen(s fleet.Sample) {
	lacks := func(name corev1.ResourceName, predicted node.Resource) int64 {
		actual, ok := node.Reported(s.Allocatable, string(name))
		if !ok {
			return 0
		}
		return max(predicted.Allocatable.Value-actual, 0)
	}
	c.take(corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(lacks(corev1.ResourceCPU, s.Predicted.CPU), resource.DecimalSI),
		corev1.ResourceMemory: mebibytes(lacks(corev1.ResourceMemory, s.Predicted.Memory)),
	})
}

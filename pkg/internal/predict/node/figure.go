package node

import corev1 "k8s.io/api/core/v1"

// Figure is one of the resources that a kubelet reserves from.
type Figure struct {
	// Name is as on a Node, and Signal as in an eviction threshold. CPU has none.
	Name, Signal string
	// Of picks it from a prediction, and Format writes an amount in the prediction's unit.
	Of     func(*Node) Resource
	Format func(int64) string
}

// Figures lists them.
var Figures = []Figure{
	{Name: cpuMeasure.name, Of: func(n *Node) Resource { return n.CPU }, Format: Millicores},
	{Name: memoryMeasure.name, Signal: memoryMeasure.signal, Of: func(n *Node) Resource { return n.Memory }, Format: Mebibytes},
	{Name: diskMeasure.name, Signal: diskMeasure.signal, Of: func(n *Node) Resource { return n.Disk }, Format: Mebibytes},
}

// Reported reads a resource from a Node's capacity or allocatable, rounded down to a prediction's unit.
func Reported(list map[string]string, name string) (int64, bool) {
	quantity, ok := ParseQuantity(list[name])
	switch corev1.ResourceName(name) {
	case corev1.ResourceCPU:
		return quantity.MilliValue(), ok
	case corev1.ResourceMemory, corev1.ResourceEphemeralStorage:
		return quantity.Value() / mebibyte, ok
	default:
		return quantity.Value(), ok
	}
}

// Pods is the pod limit, which is the kubelet's default where nothing is known to set it.
func (n *Node) Pods() int64 {
	if n.MaxPods.Known {
		return n.MaxPods.Value
	}
	return DefaultMaxPods
}

package node

import (
	"math"

	"github.com/capa-annotator/capa-annotator/pkg/internal/catalog"
)

func memory(m machine, notes *notes) Resource {
	capacity := m.nominal(func(t *catalog.InstanceType) int { return t.MemoryMiB })
	allocatable := m.least(func(t *catalog.InstanceType) Amount { return allocatableMemory(m, t, notes) })
	visible := capacity.Value - kernelOverhead(capacity.Value, m.options.MemoryOverheadPercent)
	return Resource{Capacity: capacity, Visible: visible, Allocatable: allocatable}
}

// kernelOverhead is the memory, in MiB, that EC2 advertises and the kernel never
// sees. Both lines lie just above measured nodes, the second those under 5 GiB;
// docs/node.md has the errors.
func kernelOverhead(nominal int64, flatPercent *float64) int64 {
	m := float64(nominal)
	if flatPercent != nil {
		return int64(math.Ceil(m * *flatPercent / 100))
	}
	return int64(math.Ceil(min(0.05*m+320, 0.11*m+40)))
}

// MemoryError is how much less, and how much more, memory than predicted a node
// may well have, in MiB. Over nine in ten measured types lie within it.
func MemoryError(nominal int64) (below, above int64) { return nominal / 100, nominal * 4 / 100 }

func allocatableMemory(m machine, t *catalog.InstanceType, notes *notes) Amount {
	pods := imagePods(m, t)
	if !pods.Known && m.image.KubeReserved.MemoryPerPod > 0 {
		pods.Value = DefaultMaxPods
		notes.assume("the image reserves memory for 110 pods, since its own figure is not known")
	}
	nominal := int64(t.MemoryMiB)
	return leftForPods(m, budget{
		measure:  memoryMeasure,
		nominal:  nominal,
		overhead: kernelOverhead(nominal, m.options.MemoryOverheadPercent),
		kube:     m.image.KubeReserved.Memory(pods.Value),
		system:   m.image.SystemReserved.Memory(pods.Value),
	}, notes)
}

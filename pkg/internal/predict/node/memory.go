package node

import (
	"cmp"
	"math"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/kernel"
)

func memory(m machine, notes *notes) Resource {
	capacity := m.nominal(func(t *catalog.InstanceType) int { return t.MemoryMiB })
	allocatable := m.least(func(t *catalog.InstanceType) Amount { return allocatableMemory(m, t, notes) })
	byVisible := func(a, b *catalog.InstanceType) int { return cmp.Compare(visibleMemory(m, a), visibleMemory(m, b)) }
	t := slices.MinFunc(m.types, byVisible)
	r := Resource{Capacity: capacity, Visible: visibleMemory(m, t), Allocatable: allocatable}

	line, nominal := lineOf(t), int64(t.MemoryMiB)
	worstBoot := nominal - line.Loss(nominal)
	r.MayLack = max(r.Visible-worstBoot, 0)
	r.MayExceed = max(worstBoot+line.Surplus(nominal)-r.Visible, 0)
	switch {
	case m.options.MemoryOverheadPercent != nil:
		r.Model = "the option memoryOverheadPercent"
	case line.IsFallback():
		r.Model = "a cautious fallback, since nobody has measured the family of " + t.Name
		r.MayLack = nominal / 100
	default:
		r.Model = "measurements of the family " + line.Name
	}
	return r
}

func lineOf(t *catalog.InstanceType) kernel.Line { return kernel.LineOf(t.Name, t.Accelerator != "") }

// visibleMemory is what the kernel sees, in MiB.
func visibleMemory(m machine, t *catalog.InstanceType) int64 {
	nominal := int64(t.MemoryMiB)
	if percent := m.options.MemoryOverheadPercent; percent != nil {
		return nominal - int64(math.Ceil(float64(nominal)**percent/100))
	}
	return nominal - lineOf(t).Loss(nominal)
}

func allocatableMemory(m machine, t *catalog.InstanceType, notes *notes) Amount {
	pods := reservedPods(m, t)
	if !pods.Known && m.image.KubeReserved.MemoryPerPod > 0 {
		pods.Value = DefaultMaxPods
		notes.assume("the image reserves memory for 110 pods, since its own figure is not known")
	}
	nominal, visible := int64(t.MemoryMiB), visibleMemory(m, t)
	return leftForPods(m, budget{
		measure:  memoryMeasure,
		nominal:  nominal,
		overhead: nominal - visible,
		kube:     m.image.KubeReserved.Memory(pods.Value, visible),
		system:   m.image.SystemReserved.Memory(pods.Value, visible),
	}, notes)
}

// reservedPods is the pod limit that the image sizes its reservation by.
func reservedPods(m machine, t *catalog.InstanceType) Amount {
	if m.image.ReservesByLimit {
		return podLimit(m, t, &notes{})
	}
	return addressLimit(t)
}

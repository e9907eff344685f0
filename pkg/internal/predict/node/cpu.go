package node

import (
	"fmt"
	"strings"

	"k8s.io/utils/cpuset"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
)

func cpu(m machine, notes *notes) Resource {
	if m.profile == noProfile && (m.group.Kubelet.Unread != "" || m.image.Windows) {
		notes.assume("allocatable uses default reservations, since the kubelet's own are not known")
	}
	notes.assume(m.image.Assumption)
	capacity := m.nominal(func(t *catalog.InstanceType) int { return t.VCPUs * 1000 })
	allocatable := m.least(func(t *catalog.InstanceType) Amount { return allocatableCPU(m, int64(t.VCPUs), notes) })
	return Resource{Capacity: capacity, Visible: capacity.Value, Allocatable: allocatable}
}

func allocatableCPU(m machine, vcpus int64, notes *notes) Amount {
	if reserved := m.group.Kubelet.ReservedCPUs; reserved.Text != "" {
		if cpus, ok := ParseCPUs(reserved.Text); ok {
			note := fmt.Sprintf("%d - %d reserved CPUs", vcpus, cpus.Size())
			return known(max(vcpus-int64(cpus.Size()), 0)*1000, Source{Place: reserved.Place, Note: note, Bootstrap: OnConfigAndHardware})
		}
		unreadable(m, "the reserved CPUs", reserved, notes)
	}
	return leftForPods(m, budget{
		measure: cpuMeasure,
		nominal: vcpus * 1000,
		kube:    m.image.KubeReserved.CPU(vcpus),
		system:  m.image.SystemReserved.CPU(vcpus),
	}, notes)
}

// ParseCPUs reads a list such as 0-3,8.
func ParseCPUs(list string) (cpuset.CPUSet, bool) {
	for number := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '-' }) {
		if len(number) > 4 { // the library would build any range, however long
			return cpuset.New(), false
		}
	}
	cpus, err := cpuset.Parse(list)
	return cpus, err == nil
}

package kubelet

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

var cpuOptions = []string{
	"full-pcpus-only", "distribute-cpus-across-numa", "align-by-socket", "distribute-cpus-across-cores",
	"strict-cpu-reservation", "prefer-align-cpus-by-uncorecache",
}

func (j *judge) managers() {
	cpu, options := j.settings["cpuManagerPolicy"], j.settings["cpuManagerPolicyOptions"]
	if cpu.is("static") && !j.mayReserveCPU() {
		j.refuseAlone(cpu.Place, "the kubelet exits, since the static CPU policy needs some cpu to be reserved; set %s",
			partner(cpu, "--kube-reserved=cpu=100m or --reserved-cpus", "kubeReserved.cpu or reservedSystemCPUs"))
	}
	if len(options.entries) > 0 && (cpu.is("") || cpu.is("none")) {
		j.refuseBoth(options, cpu, "the kubelet exits, since %s needs the CPU policy static; set that too", options.name)
	}
	for _, name := range options.keys() {
		if cpu.is("static") {
			j.choice(setting{name: "an option in " + options.name, Value: declared.Value{Text: name, Place: options.Place}}, cpuOptions)
		}
	}
	if memory := j.settings["memoryManagerPolicy"]; memory.is("Static") && !j.settings["reservedMemory"].mayBeSet() {
		j.refuseAlone(memory.Place, "the kubelet exits, since the Static memory policy needs %s; set that too",
			partner(memory, "--reserved-memory", "reservedMemory"))
	}
}

func (j *judge) mayReserveCPU() bool {
	mayReserve := func(s setting) bool {
		value, isSet := s.entries["cpu"]
		quantity, isQuantity := node.ParseQuantity(value.Text)
		return s.isOpen || isSet && (!isQuantity || !quantity.IsZero())
	}
	return j.settings["reservedSystemCPUs"].mayBeSet() || mayReserve(j.settings["kubeReserved"]) || mayReserve(j.settings["systemReserved"])
}

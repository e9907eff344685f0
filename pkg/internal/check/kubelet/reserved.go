package kubelet

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Reservable lists the keys of kubeReserved and systemReserved.
var Reservable = []string{"cpu", "memory", "ephemeral-storage", "pid"}

func (j *judge) reservations() {
	cpus := j.settings["reservedSystemCPUs"]
	for _, s := range []setting{j.settings["kubeReserved"], j.settings["systemReserved"]} {
		for _, name := range s.keys() {
			value := s.entries[name]
			_, isQuantity := node.ParseQuantity(value.Text)
			switch {
			case !slices.Contains(Reservable, name):
				j.refuse(value.Place, "the kubelet exits, since %s names %q; it can reserve only %s", s.name, name, oneOf(Reservable))
			case name == "cpu" && cpus.mayBeSet(): // the list of CPUs replaces it unread
			case !isQuantity && !j.kubelet.FillsIn(value.Text):
				j.refuse(value.Place, "the kubelet exits, since %s has %q for %s; it must be a quantity", s.name, value.Text, name)
			}
		}
	}
	if cpus.isSet() {
		j.reservedCPUs(cpus)
	}
}

func (j *judge) reservedCPUs(s setting) {
	cpus, isList := node.ParseCPUs(s.Text)
	if !isList || cpus.IsEmpty() {
		j.refuse(s.Place, "the kubelet exits, since %s is %q; it must be a list of CPUs, such as 0-1,4", s.name, s.Text)
		return
	}
	highest := slices.Max(cpus.List())
	if i := slices.IndexFunc(j.types, func(t *catalog.InstanceType) bool { return t.VCPUs <= highest }); i >= 0 {
		const format = "the kubelet exits, since %s names CPU %d, and %s has only 0 to %d"
		j.refuseValueIf(len(j.types) == 1, s.Place, format, s.name, highest, j.types[i].Name, j.types[i].VCPUs-1)
	}
	for _, path := range []string{"kubeReservedCgroup", "systemReservedCgroup"} {
		if cgroup := j.settings[path]; cgroup.isSet() {
			j.refuseBoth(s, cgroup, "the kubelet exits, since %s rules out kubeReservedCgroup and systemReservedCgroup, "+
				`and %s is %q; set both to ""`, s.name, path, cgroup.Text)
			return
		}
	}
}

func (j *judge) enforcement() {
	s := j.settings["enforceNodeAllocatable"]
	if s.isOpen {
		return
	}
	known := []string{"pods", "system-reserved", "kube-reserved", "none"}
	if j.release.from(32) || !j.release.isTabled {
		known = append(known, "system-reserved-compressible", "kube-reserved-compressible")
	}
	for _, item := range s.items {
		owner, _, _ := strings.Cut(item.Text, "-")
		cgroup := partner(s, "--"+owner+"-reserved-cgroup", owner+"ReservedCgroup")
		switch {
		case !slices.Contains(known, item.Text):
			j.choice(setting{name: "an item of " + s.name, Value: item}, known)
		case item.Text == "none" && len(s.items) > 1:
			j.refuse(item.Place, "the kubelet exits, since %s has none beside other items; remove one", s.name)
		case owner != item.Text && !j.settings[owner+"ReservedCgroup"].mayBeSet():
			j.refuseAlone(item.Place, "the kubelet exits, since it cannot enforce %s without %s; set that too", item.Text, cgroup)
		}
	}
	takesNone := j.release.from(31) || !j.release.isTabled
	enforces := slices.ContainsFunc(s.items, func(item declared.Value) bool { return item.Text != "none" || !takesNone })
	if perQOS := j.settings["cgroupsPerQOS"]; perQOS.is("false") && enforces {
		j.refuseBoth(perQOS, s, "the kubelet exits, since it cannot enforce allocatable while %s is false; make %s empty",
			perQOS.name, partner(perQOS, "--enforce-node-allocatable", "enforceNodeAllocatable"))
	}
}

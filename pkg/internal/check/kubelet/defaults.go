package kubelet

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

// These are the values that a rule needs where the user sets none.
var (
	kubeletDefaults = map[string]string{
		"imageGCHighThresholdPercent": "85", "imageGCLowThresholdPercent": "80", "imageMinimumGCAge": "2m", "cgroupsPerQOS": "true",
	}
	eksDefaults = map[string]string{
		"cgroupRoot": "/", "serializeImagePulls": "false", "serverTLSBootstrap": "true",
		"kubeReservedCgroup": "/runtime", "systemReservedCgroup": "/system",
	}
	providerDefaults = map[string]map[string]string{
		"EKSConfig":     eksDefaults,
		"NodeadmConfig": eksDefaults,
		"RKE2Config":    {"serializeImagePulls": "false"},
		"KThreesConfig": {"serializeImagePulls": "false"},
		"TalosConfig": {
			"cgroupRoot": "/", "serializeImagePulls": "false", "shutdownGracePeriod": "30s", "shutdownGracePeriodCriticalPods": "10s",
		},
	}
)

// defaults are the settings before any of the user's.
func (j *judge) defaults() settings {
	texts := maps.Clone(kubeletDefaults)
	s := settings{"enforceNodeAllocatable": {items: []declared.Value{{Text: "pods"}}}}
	if !j.kubelet.OwnConfig {
		maps.Copy(texts, providerDefaults[j.group.Bootstrap.Text])
		j.imageDefaults(s)
	}
	for path, text := range texts {
		s[path] = setting{name: path, Value: declared.Value{Text: text}}
	}
	namesCPUs := func(word declared.Value) bool { return strings.Contains(word.Text, "--reserved-cpus") }
	if j.group.Bootstrap.Text == "EKSConfig" && slices.ContainsFunc(j.kubelet.Words, namesCPUs) { // bootstrap.sh looks for it
		delete(s, "kubeReservedCgroup")
		delete(s, "systemReservedCgroup")
	}
	return s
}

// imageDefaults adds those whose figures are not known, or do not matter.
func (j *judge) imageDefaults(s settings) {
	family := j.group.Machine.Image.Family
	someCPU := func() setting { return setting{entries: map[string]declared.Value{"cpu": {Text: "1m"}}} }
	if family.KubeReserved.CPU(1) > 0 {
		s["kubeReserved"] = someCPU()
	}
	if family.SystemReserved.CPU(1) > 0 {
		s["systemReserved"] = someCPU()
	}
	switch j.group.Bootstrap.Text {
	case "NodeadmConfig":
		if j.release.from(34) { // the newer images have a period
			s["shutdownGracePeriod"] = setting{isOpen: true}
		}
	case "K0sWorkerConfig": // its control plane hands out the config
		s["kubeReservedCgroup"] = setting{isOpen: true}
	}
}

// knowsDefaults reports whether a setting that the user leaves out is sure to be as defaults has it.
func (j *judge) knowsDefaults() bool {
	switch j.group.Bootstrap.Text {
	case "RKE2Config", "KThreesConfig", "TalosConfig": // they write the kubelet's whole config, on any image
		return true
	case "K0sWorkerConfig":
		return false
	}
	return j.kubelet.OwnConfig || !j.group.Machine.Image.Custom()
}

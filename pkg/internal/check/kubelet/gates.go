package kubelet

import (
	"strconv"
	"strings"
)

// gatedSettings need a feature gate, unless they have the value beside it.
var gatedSettings = []struct{ path, gate, harmless string }{
	{"cpuCFSQuotaPeriod", "CustomCPUCFSQuotaPeriod", "100ms"},
	{"crashLoopBackOff.maxContainerRestartPeriod", "KubeletCrashLoopBackOffMax", ""},
	{"enableSystemLogQuery", "NodeLogQuery", "false"},
	{"imageMaximumGCAge", "ImageMaximumGCAge", ""},
	{"imagePullCredentialsVerificationPolicy", "KubeletEnsureSecretPulledImages", ""},
	{"memorySwap.swapBehavior", "NodeSwap", ""},
	{"serverTLSBootstrap", "RotateKubeletServerCertificate", "false"},
	{"shutdownGracePeriod", "GracefulNodeShutdown", "0s"},
	{"shutdownGracePeriodByPodPriority", "GracefulNodeShutdownBasedOnPodPriority", ""},
}

func (j *judge) gates() {
	gates := j.settings["featureGates"]
	for _, name := range gates.keys() {
		value := gates.entries[name]
		state := j.release.cell(gateRows, name)
		lock, isLocked := strings.CutPrefix(state, "only-")
		isOn, err := strconv.ParseBool(value.Text)
		switch {
		case state == "":
			j.unknownName(gateRows, name, "the feature gate "+name, value.Place)
		case isLocked && err == nil && isOn != (lock == "on"):
			const format = "the feature gate %s is locked %s, so %s exits; delete it"
			j.refuseValueIf(j.release.isTabled, value.Place, format, name, lock, j.release)
		}
	}
	for _, gated := range gatedSettings {
		s := j.settings[gated.path]
		if s.isSet() && !sameValue(s, gated.harmless) && j.isOff(gated.gate) {
			j.refuseBoth(s, setting{Value: gates.entries[gated.gate]},
				"%s exits, since %s needs the feature gate %s; turn that on, or remove this", j.release, s.name, gated.gate)
		}
	}
}

func sameValue(s setting, text string) bool {
	d, isDuration := s.duration()
	return text != "" && (s.Text == text || isDuration && d.String() == text)
}

// isOff is false where the gate's state is not known.
func (j *judge) isOff(name string) bool {
	gates := j.settings["featureGates"]
	state := j.release.cell(gateRows, name)
	if gates.isOpen || !j.release.isTabled || state != "on" && state != "off" {
		return false
	}
	if value, isSet := gates.entries[name]; isSet {
		isOn, err := strconv.ParseBool(value.Text)
		return err == nil && !isOn
	}
	_, setsAlpha := gates.entries["AllAlpha"]
	_, setsBeta := gates.entries["AllBeta"]
	return state == "off" && !setsAlpha && !setsBeta
}

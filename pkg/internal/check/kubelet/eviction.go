package kubelet

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
)

var olderSignals = []string{
	"allocatableMemory.available", "imagefs.available", "imagefs.inodesFree", "pid.available",
	"nodefs.available", "nodefs.inodesFree", "memory.available",
}

// Signals lists the keys of eviction thresholds, as the newest kubelets take them.
func Signals() []string {
	return slices.Concat(olderSignals, []string{"containerfs.available", "containerfs.inodesFree"})
}

func (j *judge) signals() []string {
	if j.release.from(29) || !j.release.isTabled {
		return Signals()
	}
	return olderSignals
}

func (j *judge) eviction() {
	const threshold = "a quantity above 0, such as 100Mi, or a percentage"
	j.bySignal("evictionHard", isThreshold, threshold)
	j.bySignal("evictionSoft", isThreshold, threshold)
	j.bySignal("evictionSoftGracePeriod", isPeriod, "a duration with its unit, such as 1m30s")
	j.bySignal("evictionMinimumReclaim", isReclaim, "a quantity, or a percentage above 0")

	soft, periods := j.settings["evictionSoft"], j.settings["evictionSoftGracePeriod"]
	for _, signal := range soft.keys() {
		value := soft.entries[signal]
		_, hasPeriod := periods.entries[signal]
		isOn := value.Text != "0%" && value.Text != "100%" && isThreshold(value.Text)
		if isOn && !hasPeriod && !periods.isOpen && slices.Contains(j.signals(), signal) {
			const format = "the kubelet exits, since the soft threshold on %s has no grace period; add one to %s"
			j.refuseAlone(value.Place, format, signal, partner(soft, "--eviction-soft-grace-period", "evictionSoftGracePeriod"))
		}
	}
}

// partner names another setting in the way that the user has written this one.
func partner(s setting, flag, field string) string {
	if s.isFlag() {
		return flag
	}
	return field
}

func (j *judge) bySignal(path string, isValid func(string) bool, want string) {
	s := j.settings[path]
	for _, signal := range s.keys() {
		switch value := s.entries[signal]; {
		case !slices.Contains(j.signals(), signal):
			hint := finding.Aside(suggest.Hint(signal, j.signals()))
			const format = "the kubelet exits, since %s has the unknown signal %q; %s"
			j.refuseValueIf(j.release.isTabled, value.Place, format, s.name, signal, hint)
		case !j.kubelet.FillsIn(value.Text) && !isValid(value.Text):
			j.refuse(value.Place, "the kubelet exits, since %s has %q for %s; it must be %s", s.name, value.Text, signal, want)
		}
	}
}

func percentage(text string) (float64, bool) {
	percent, err := strconv.ParseFloat(strings.TrimRight(text, "%"), 32)
	return percent, err == nil && strings.HasSuffix(text, "%")
}

func isThreshold(text string) bool {
	if percent, isShare := percentage(text); isShare {
		return percent >= 0 && percent <= 100
	}
	quantity, isQuantity := node.ParseQuantity(text)
	return isQuantity && !quantity.IsZero()
}

func isReclaim(text string) bool {
	percent, isShare := percentage(text)
	_, isQuantity := node.ParseQuantity(text)
	return isQuantity || isShare && percent > 0
}

func isPeriod(text string) bool {
	period, err := time.ParseDuration(text)
	return err == nil && period >= 0
}

package kubelet

import (
	"math"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

const unbounded = math.MaxInt64

var ranges = []struct {
	path        string
	least, most int64
}{
	{"containerLogMaxFiles", 2, unbounded},
	{"containerLogMaxWorkers", 1, unbounded},
	{"eventBurst", 0, unbounded},
	{"eventRecordQPS", 0, unbounded},
	{"healthzPort", 0, 65535},
	{"imageGCHighThresholdPercent", 0, 100},
	{"imageGCLowThresholdPercent", 0, 100},
	{"iptablesDropBit", 0, 31},
	{"iptablesMasqueradeBit", 0, 31},
	{"kubeAPIBurst", 0, unbounded},
	{"kubeAPIQPS", 0, unbounded},
	{"maxOpenFiles", 0, unbounded},
	{"maxParallelImagePulls", 1, unbounded},
	{"maxPods", 0, unbounded},
	{"nodeLeaseDurationSeconds", 1, unbounded},
	{"nodeStatusMaxImages", -1, unbounded},
	{"oomScoreAdj", -1000, 1000},
	{"podsPerCore", 0, unbounded},
	{"port", 1, 65535},
	{"readOnlyPort", 0, 65535},
	{"registryBurst", 0, unbounded},
	{"registryPullQPS", 0, unbounded},
}

func (j *judge) ranges() {
	for _, r := range ranges {
		s := j.settings[r.path]
		n, isNumber := s.number()
		if !isNumber || r.least <= n && n <= r.most {
			continue
		}
		if r.most == unbounded {
			j.refuse(s.Place, "the kubelet exits, since %s is %d; it must be at least %d", s.name, n, r.least)
		} else {
			j.refuse(s.Place, "the kubelet exits, since %s is %d; it must be from %d to %d", s.name, n, r.least, r.most)
		}
		j.settle(r.path)
	}
}

// amounts are the settings with bounds that are no whole numbers.
var amounts = []struct {
	path, want string
	isValid    func(text string) bool
}{
	{"containerLogMaxSize", "a quantity, such as 50Mi", isSignedQuantity},
	{"containerLogMonitorInterval", "at least 3s", lasts(3*time.Second, unbounded)},
	{"cpuCFSQuotaPeriod", "from 1ms to 1s", lasts(time.Millisecond, time.Second)},
	{"memoryThrottlingFactor", "above 0, and at most 1", isFactor},
	{"podLogsDir", "an absolute path with no slash at its end", isCleanPath},
	{"syncFrequency", "above 0", lasts(1, unbounded)},
}

func (j *judge) amounts() {
	for _, a := range amounts {
		if s := j.settings[a.path]; s.isSet() && !a.isValid(s.Text) {
			j.refuse(s.Place, "the kubelet exits, since %s is %q; it must be %s", s.name, s.Text, a.want)
			j.settle(a.path)
		}
	}
}

// settle keeps other rules from a setting that is refused already.
func (j *judge) settle(path string) {
	s := j.settings[path]
	s.isOpen = true
	j.settings[path] = s
}

func lasts(least, most time.Duration) func(string) bool {
	return func(text string) bool {
		d, err := time.ParseDuration(text)
		return err == nil && least <= d && d <= most
	}
}

func isSignedQuantity(text string) bool {
	_, isQuantity := node.ParseQuantity(strings.TrimPrefix(text, "-"))
	return isQuantity
}

func isFactor(text string) bool {
	factor, err := strconv.ParseFloat(text, 64)
	return err == nil && factor > 0 && factor <= 1
}

func isCleanPath(text string) bool { return path.IsAbs(text) && path.Clean(text) == text }

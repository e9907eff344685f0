package kubelet

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

// settings are the kubelet's, by their paths in its config. A flag with no field goes by its own name.
type settings map[string]setting

// setting is a scalar, a list or a map. A default has no place.
type setting struct {
	declared.Value
	// name is as the user has it: the flag, or the field.
	name    string
	items   []declared.Value
	entries map[string]declared.Value
	// isOpen says that it is filled in later, or is refused already, and so may hold anything.
	isOpen bool
}

func (s setting) isOwn() bool { return s.Place.Resource != nil }

func (s setting) isFlag() bool { return strings.HasPrefix(s.name, "--") }

// mayBeSet is false only for a setting that is known to be empty.
func (s setting) mayBeSet() bool { return s.isOpen || s.Text != "" || len(s.items)+len(s.entries) > 0 }

func (s setting) isSet() bool { return s.mayBeSet() && !s.isOpen }

func (s setting) is(text string) bool { return !s.isOpen && s.Text == text }

func (s setting) number() (int64, bool) {
	n, err := strconv.ParseInt(s.Text, 0, 64)
	return n, err == nil && !s.isOpen
}

// duration is 0 for one that is absent.
func (s setting) duration() (time.Duration, bool) {
	d, err := time.ParseDuration(s.Text)
	return d, (err == nil || s.Text == "") && !s.isOpen
}

func (s setting) keys() []string { return slices.Sorted(maps.Keys(s.entries)) }

// fieldOfFlag has the flags that a rule reads.
var fieldOfFlag = map[string]string{
	"authorization-mode":         "authorization.mode",
	"cgroup-driver":              "cgroupDriver",
	"cgroup-root":                "cgroupRoot",
	"cgroups-per-qos":            "cgroupsPerQOS",
	"container-log-max-files":    "containerLogMaxFiles",
	"container-log-max-size":     "containerLogMaxSize",
	"cpu-cfs-quota-period":       "cpuCFSQuotaPeriod",
	"cpu-manager-policy":         "cpuManagerPolicy",
	"cpu-manager-policy-options": "cpuManagerPolicyOptions",
	"enforce-node-allocatable":   "enforceNodeAllocatable",
	"event-burst":                "eventBurst",
	"event-qps":                  "eventRecordQPS",
	"eviction-hard":              "evictionHard",
	"eviction-minimum-reclaim":   "evictionMinimumReclaim",
	"eviction-soft":              "evictionSoft",
	"eviction-soft-grace-period": "evictionSoftGracePeriod",
	"feature-gates":              "featureGates",
	"hairpin-mode":               "hairpinMode",
	"healthz-port":               "healthzPort",
	"image-gc-high-threshold":    "imageGCHighThresholdPercent",
	"image-gc-low-threshold":     "imageGCLowThresholdPercent",
	"iptables-drop-bit":          "iptablesDropBit",
	"iptables-masquerade-bit":    "iptablesMasqueradeBit",
	"kube-api-burst":             "kubeAPIBurst",
	"kube-api-qps":               "kubeAPIQPS",
	"kube-reserved":              "kubeReserved",
	"kube-reserved-cgroup":       "kubeReservedCgroup",
	"logging-format":             "logging.format",
	"max-open-files":             "maxOpenFiles",
	"max-pods":                   "maxPods",
	"memory-manager-policy":      "memoryManagerPolicy",
	"minimum-image-ttl-duration": "imageMinimumGCAge",
	"node-status-max-images":     "nodeStatusMaxImages",
	"oom-score-adj":              "oomScoreAdj",
	"pods-per-core":              "podsPerCore",
	"read-only-port":             "readOnlyPort",
	"registry-burst":             "registryBurst",
	"registry-qps":               "registryPullQPS",
	"reserved-cpus":              "reservedSystemCPUs",
	"reserved-memory":            "reservedMemory",
	"rotate-server-certificates": "serverTLSBootstrap",
	"runonce":                    "runOnce",
	"serialize-image-pulls":      "serializeImagePulls",
	"sync-frequency":             "syncFrequency",
	"system-cgroups":             "systemCgroups",
	"system-reserved":            "systemReserved",
	"system-reserved-cgroup":     "systemReservedCgroup",
	"tls-cipher-suites":          "tlsCipherSuites",
	"tls-min-version":            "tlsMinVersion",
	"topology-manager-policy":    "topologyManagerPolicy",
	"topology-manager-scope":     "topologyManagerScope",
}

// applyFlags lets each flag replace what the files set. A repeated list or map adds to the first, and gates add to the files'.
func (j *judge) applyFlags(flags []flag) {
	seen := map[string]bool{"featureGates": true}
	for _, f := range flags {
		path := cmp.Or(fieldOfFlag[f.name], f.name)
		var s setting
		if seen[path] {
			s = j.settings[path]
		}
		seen[path] = true
		s.name = "--" + f.name
		s.Place = f.Place
		switch f.typeName {
		case "mapStringString", "mapStringBool":
			j.addEntries(&s, f)
		case "strings":
			s.isOpen = s.isOpen || j.kubelet.FillsIn(f.Text)
			for item := range strings.FieldsFuncSeq(f.Text, func(r rune) bool { return r == ',' }) {
				s.items = append(s.items, declared.Value{Text: item, Place: f.Place})
			}
		default:
			s.isOpen = j.kubelet.FillsIn(f.Text)
			s.Text = f.Text
			if value, err := strconv.ParseBool(f.Text); err == nil && f.typeName == "bool" {
				s.Text = strconv.FormatBool(value)
			}
		}
		j.settings[path] = s
	}
}

func (j *judge) addEntries(s *setting, f flag) {
	entries, isMap := f.entries()
	s.isOpen = s.isOpen || !isMap
	for key, value := range entries {
		s.setEntry(key, value, j.kubelet)
	}
}

func (s *setting) setEntry(key string, value declared.Value, k *declared.Kubelet) {
	if k.FillsIn(key) {
		s.isOpen = true
		return
	}
	if s.entries == nil {
		s.entries = map[string]declared.Value{}
	}
	s.entries[key] = value
}

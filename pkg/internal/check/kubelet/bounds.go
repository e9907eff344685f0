package kubelet

import (
	"crypto/tls"
	"math"
	"slices"
	"strings"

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
		s.isOpen = true
		j.settings[r.path] = s
	}
	sync := j.settings["syncFrequency"]
	if period, isKnown := sync.duration(); isKnown && sync.isSet() && period <= 0 {
		j.refuse(sync.Place, "the kubelet exits, since %s is %s; it must be above 0", sync.name, sync.Text)
	}
	if size := j.settings["containerLogMaxSize"]; size.isSet() {
		if _, isQuantity := node.ParseQuantity(size.Text); !isQuantity {
			j.refuse(size.Place, "the kubelet exits, since %s is %q; it must be a quantity, such as 50Mi", size.name, size.Text)
		}
	}
}

var choices = []struct {
	path   string
	values []string
}{
	{"authorization.mode", []string{"Webhook", "AlwaysAllow"}},
	{"cgroupDriver", []string{"systemd", "cgroupfs"}},
	{"cpuManagerPolicy", []string{"none", "static"}},
	{"hairpinMode", []string{"promiscuous-bridge", "hairpin-veth", "none"}},
	{"logging.format", []string{"text", "json"}},
	{"memoryManagerPolicy", []string{"None", "Static"}},
	{"tlsMinVersion", []string{"VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"}},
	{"topologyManagerPolicy", []string{"none", "best-effort", "restricted", "single-numa-node"}},
	{"topologyManagerScope", []string{"container", "pod"}},
}

func (j *judge) choices() {
	for _, c := range choices {
		j.choice(j.settings[c.path], c.values)
	}
	swap := []string{"LimitedSwap", "UnlimitedSwap"}
	if j.release.from(30) {
		swap = []string{"NoSwap", "LimitedSwap"}
	}
	if j.release.isTabled && !j.isOff("NodeSwap") {
		j.choice(j.settings["memorySwap.swapBehavior"], swap)
	}
	j.cloudProvider()
	j.cipherSuites()
}

// choice proves nothing of a version with no table, which may have gained one.
func (j *judge) choice(s setting, values []string) {
	if s.isSet() && !slices.Contains(values, s.Text) {
		const format = "the kubelet exits, since %s is %q; it must be %s"
		j.refuseIf(j.release.isTabled && j.isSeenWhole(), s.Place, format, s.name, s.Text, oneOf(values))
	}
}

func (j *judge) cloudProvider() {
	const awsLeft, othersOff = 27, 31
	s := j.settings["cloud-provider"]
	if s.isSet() && !s.is("external") && (s.is("aws") && j.release.from(awsLeft) || j.release.from(othersOff)) {
		const format = "%s has no cloud provider %q, and exits; use external, and run the AWS cloud controller manager"
		j.refuse(s.Place, format, j.release, s.Text)
	}
}

func (j *judge) cipherSuites() {
	s := j.settings["tlsCipherSuites"]
	for _, name := range s.items {
		// Kubernetes also takes the ChaCha20 suites by their older names, which lack the hash.
		isNamed := func(suite *tls.CipherSuite) bool {
			return suite.Name == name.Text || strings.HasSuffix(name.Text, "POLY1305") && suite.Name == name.Text+"_SHA256"
		}
		if !s.isOpen && !slices.ContainsFunc(slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()), isNamed) {
			j.refuse(name.Place, "the kubelet exits on the cipher suite %q; use a name from Go's crypto/tls", name.Text)
		}
	}
}

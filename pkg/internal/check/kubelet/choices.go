package kubelet

import (
	"crypto/tls"
	"slices"
	"strings"
)

var choices = []struct {
	path   string
	values []string
}{
	{"authorization.mode", []string{"Webhook", "AlwaysAllow"}},
	{"cpuManagerPolicy", []string{"none", "static"}},
	{"hairpinMode", []string{"promiscuous-bridge", "hairpin-veth", "none"}},
	{"logging.format", []string{"text", "json"}},
	{"memoryManagerPolicy", []string{"None", "Static"}},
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
	if !j.release.from(31) { // from then on, the container runtime may choose
		j.choice(j.settings["cgroupDriver"], []string{"systemd", "cgroupfs"})
	}
	if least := j.settings["tlsMinVersion"]; least.isSet() {
		j.choice(least, []string{"VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"})
	}
	j.cloudProvider()
	j.cipherSuites()
}

// choice proves nothing of a version with no table, which may have gained one.
func (j *judge) choice(s setting, values []string) {
	// An empty field gets the default, and an empty flag does not.
	isGiven := s.isSet() || s.is("") && s.isFlag()
	if isGiven && !slices.Contains(values, s.Text) {
		const format = "the kubelet exits, since %s is %q; it must be %s"
		j.refuseValueIf(j.release.isTabled, s.Place, format, s.name, s.Text, oneOf(values))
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

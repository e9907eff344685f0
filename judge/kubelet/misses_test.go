package kubelet

import (
	"regexp"
	"strings"
)

// knownMisses names each refusal that check is known to pass, as docs/check.md does. Any other fails the judge.
// With only set, a miss is known only where check has printed that text.
var knownMisses = []struct{ name, reason, only string }{
	{name: "the node's cgroup version", reason: `only supported with cgroupv2|on a host using cgroup v1`},
	{name: "no time for the runtime", reason: `validate service connection: .*DeadlineExceeded`},
	{name: "logging options", reason: `logging\.options\.|failed to decode: quantities must match`},
	{name: "an alpha CPU option", reason: `CPU Manager Policy Alpha-level Options not enabled`},
	{name: "reserved memory", reason: `is not equal to the value .* determined by Node Allocatable|reserved memory has incorrect format`},
	{name: "a path", reason: `no such file or directory|invalid root directory|has some missing paths|podLogsDir was not specified`},
	{name: "a rare setting's value", reason: `KubeletConfiguration\.tracing|show-hidden-metrics-for-version|unsupported CRI runtime`},
	{name: "a missing partner under k0s", only: "unless the image does (spec.template.spec.args[0])"},
}

// knownMiss is "" for a reason that has no name.
func knownMiss(reason, printed string) string {
	for _, miss := range knownMisses {
		if regexp.MustCompile(miss.reason).MatchString(reason) && strings.Contains(printed, miss.only) {
			return miss.name
		}
	}
	return ""
}

// beyondReach matches the errors that a kubelet gives only after LastStep, where it makes its manager of containers' logs.
var beyondReach = regexp.MustCompile(`error: .* exits, since (--container-log-max-|containerLogMax)`)

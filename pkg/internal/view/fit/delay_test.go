package fit_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

func TestADelayedPodWakesNothingYet(t *testing.T) {
	const key = "cluster-autoscaler.kubernetes.io/pod-scale-up-delay"
	annotated := func(delay string) string { return "annotations: {" + key + ": " + delay + "}" }
	delayed := func(delay string) string {
		return resource("v1", "Pod", "name: p, creationTimestamp: '2026-01-01T00:00:00Z', "+annotated(delay), "spec: {"+idle+"}")
	}
	later := func(at string) string { return resource("v1", "ConfigMap", "name: c, creationTimestamp: '"+at+"'", "") }
	template := "template: {metadata: {" + annotated("2h") + "}, spec: {" + idle + "}}"
	group := m5(sized).String()
	const waits = "delay: no group scales up for the pod until it is "
	const tooYoung = waits + "2h old, and nothing shows that it is"
	const no = "no | " + tooYoung + " => wait, or shorten the pod's " + key
	eachQuestion(t, asIs, map[string]question{
		"a short wait":           {delayed("10m"), group, "yes | " + waits + "10m old"},
		"a long one":             {delayed("2h"), group, no},
		"that may not be over":   {delayed("2h") + later("2026-01-01T01:00:00Z"), group, no},
		"that the dump outlasts": {delayed("2h") + later("2026-01-01T03:00:00Z"), group, "yes"},
		"no Go duration":         {delayed("30d"), group, `yes | delay: the autoscaler ignores "30d", which is no duration such as 90s or 24h`},
		"in a template":          {resource("apps/v1", "Deployment", "name: d", "spec: {"+template+"}"), group, no},
		"of any resource":        {resource("example.com/v1", "Runner", "name: d", "spec: {"+template+"}"), group, no},
		"not on its owner":       {resource("batch/v1", "Job", "name: d, "+annotated("2h"), "spec: {template: {spec: {"+idle+"}}}"), group, "yes"},
	})
	eachQuestion(t, fit.Options{}, map[string]question{"a note": {delayed("2h"), group, "yes | not now: " + tooYoung}})
}

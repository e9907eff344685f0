package fit_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fit"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

func pod(spec string) string {
	return "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {" + spec + "}}\n"
}

func requesting(requests string) string {
	return "containers: [{name: a, resources: {requests: {" + requests + "}}}]"
}

func daemon(spec string) string {
	return "---\n{apiVersion: apps/v1, kind: DaemonSet, spec: {template: {spec: {" + spec + "}}}}\n"
}

// The node is an m5.large: the autoscaler imagines 2000m less its kube-proxy's 100m, and 8Gi.
func TestVerdictsOnOneNode(t *testing.T) {
	group := fleettest.Group{
		Machine: "instanceType: m5.large", Annotations: fleettest.FromZero, BootstrapKind: "EKSConfig",
		Bootstrap: `kubeletExtraArgs: {node-labels: team=ml, register-with-taints: "soft:PreferNoSchedule"}`,
	}
	for name, c := range map[string]struct {
		workloads string
		want      fit.Verdict
	}{
		"all but the kube-proxy's": {pod(requesting("cpu: 1900m")), fit.Yes},
		"one millicore more":       {pod(requesting("cpu: 1901m")), fit.No},
		"the nominal memory":       {pod(requesting("memory: 8Gi")), fit.Misfit},
		"a limit alone":            {pod("containers: [{name: a, resources: {limits: {cpu: 3}}}]"), fit.No},
		"a disk with no size":      {pod(requesting("ephemeral-storage: 1Gi")), fit.No},
		"its label":                {pod(requesting("") + ", nodeSelector: {team: ml}"), fit.Yes},
		"another value":            {pod(requesting("") + ", nodeSelector: {team: web}"), fit.No},
		"beside a DaemonSet":       {pod(requesting("cpu: 1850m")) + daemon(requesting("cpu: 100m")), fit.No},
		"one that runs elsewhere":  {pod(requesting("cpu: 1850m")) + daemon(requesting("cpu: 100m")+", nodeSelector: {a: b}"), fit.Yes},
	} {
		answer, err := fit.Judge(fleettest.Resources(t, c.workloads), fleettest.Inspect(t, group.String()))
		if err != nil {
			t.Fatal(err)
		}
		if got := answer.Workloads[0].Groups[0]; got.Verdict != c.want {
			t.Errorf("%s: got %s %v, want %s", name, got.Verdict, got.Reasons, c.want)
		}
	}
}

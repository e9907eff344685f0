package fit_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

// The sizes' figures are those of Karpenter's reference: an m5.xlarge has 3920m and 14162Mi for pods.
func TestTheSmallestSizeThatWouldDoIsNamed(t *testing.T) {
	group := m5(sized).String()
	of := func(instanceType string) string {
		return edited(m5(""), "m5.large", instanceType, "name: w", "name: other")
	}
	plain := fleettest.Group{Machine: "instanceType: m5.large", BootstrapKind: "KubeadmConfig", Annotations: fleettest.FromZero}.String()
	for name, c := range map[string]question{
		"the next":                  {pod(requesting("memory: 13Gi")), group, "w m5.xlarge"},
		"not by its nominal size":   {pod(requesting("memory: 15Gi")), group, "w m5.2xlarge"},
		"after the DaemonSets":      {pod(requesting("memory: 13Gi")) + daemon(requesting("memory: 1Gi")), group, "w m5.2xlarge"},
		"after what its Node lacks": {pod(requesting("memory: 13Gi")), group + running(), "w m5.2xlarge"},
		"after kube-proxy":          {pod(requesting("cpu: 2")), plain, "w m5.xlarge"},
		"not bare metal":            {pod(requesting("cpu: 90")), group, "w m5.24xlarge"},
		"a smaller one":             {pod(requesting("nvidia.com/gpu: 2")), of("g5.16xlarge"), "other g5.12xlarge"},
		"of the family that can":    {pod(requesting("nvidia.com/gpu: 2")), group + of("g5.xlarge"), "other g5.12xlarge"},
		"none is large enough":      {pod(requesting("cpu: 200")), group, ""},
		"size is not the cause":     {pod(idle + ", nodeSelector: {a: b}"), group, ""},
		"nor is the disk":           {pod(requesting("ephemeral-storage: 1Ti")), group, ""},
		"the pod names the type":    {pod(requesting("cpu: 3") + ", nodeSelector: {node.kubernetes.io/instance-type: m5.large}"), group, ""},
		"a label of its Node's":     {pod(requesting("cpu: 3") + ", nodeSelector: {a: b}"), group + running(), "w m5.xlarge"},
		"a driver that is not up":   {pod(requesting("nvidia.com/gpu: 1")), edited(m5(""), "m5.large", "g5.xlarge") + running("m5.large", "g5.xlarge"), ""},
		"it fits":                   {pod(idle), group, ""},
	} {
		got := ""
		if size := answerTo(t, c.workloads, c.groups, fit.Options{AsIs: true}).Workloads[0].SmallestSize; size != nil {
			got = size.Name + " " + size.InstanceType
		}
		same(t, name, got, c.want)
	}
}

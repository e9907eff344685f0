package node_test

import (
	"fmt"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

// On an m5.large, AL2023 reserves 70m and 574Mi and allows 29 pods. With no overhead the kernel sees 8192Mi.
func TestAProfileLiesBetweenTheFamilyAndTheBootstrapConfig(t *testing.T) {
	settings := config.Config{MemoryOverheadPercent: new(0.0), Images: []image.Profile{{
		Name: "p", Family: "al2023", AMIIDs: []string{"ami-1"}, MaxPods: 58,
		KubeReserved: image.Amounts{"cpu": "200m"}, SystemReserved: image.Amounts{"memory": "1Gi"}, EvictionHard: image.Amounts{"memory.available": "25%"},
		Labels: map[string]string{"a": "image"},
		Taints: []image.Taint{{Key: "t", Value: "image", Effect: "NoSchedule"}, {Key: "ebs.csi.aws.com/agent-not-ready", Effect: "NoExecute"}},
	}}}
	for kubelet, want := range map[string]string{
		"":                                       "1800 4546 58 image [t=image:NoSchedule]",
		"config: {kubeReserved: {memory: 74Mi}}": "1800 5046 58 image [t=image:NoSchedule]",
		"flags: [--kube-reserved=memory=74Mi]":   "2000 5046 58 image [t=image:NoSchedule]",
		"config: {systemReserved: {memory: 24Mi}, evictionHard: {memory.available: 48Mi}}":      "1800 7546 58 image [t=image:NoSchedule]",
		"flags: [--max-pods=9, --node-labels=a=own, '--register-with-taints=t=own:NoSchedule']": "1800 4546 9 own [t=own:NoSchedule]",
		"flags: ['--register-with-taints=u:NoExecute']":                                         "1800 4546 58 image [t=image:NoSchedule u:NoExecute]",
	} {
		g := fleettest.Group{Machine: "instanceType: m5.large, ami: {id: ami-1}", BootstrapKind: "NodeadmConfig", Bootstrap: "kubelet: {" + kubelet + "}"}
		n := fleettest.Run(t, g.String(), settings, pipeline.Inspect).Fleet.Groups[0].Node
		label, _ := n.Label("a")
		got := fmt.Sprintf("%d %d %d %s %v", n.CPU.Allocatable.Value, n.Memory.Allocatable.Value, n.MaxPods.Value, label, n.Taints)
		fleettest.Expect(t, kubelet, got, want)
	}
}

package node_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/node"
)

type group = fleettest.Group

const managed = "AWSManagedMachinePool"

func nodeOf(t *testing.T, g group) *node.Node {
	t.Helper()
	predicted := fleettest.Inspect(t, g.String()).Groups[0]
	if predicted.Node == nil {
		t.Fatal(predicted.Problem)
	}
	return predicted.Node
}

func eksConfig(machine, bootstrap string) group {
	return group{Machine: machine, BootstrapKind: "EKSConfig", Bootstrap: bootstrap}
}

func kubeadm(machine, flags string) group {
	return group{
		Machine: machine, BootstrapKind: "KubeadmConfig",
		Bootstrap: "joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {" + flags + "}}}",
	}
}

// eachAmount runs a table of groups. A want of -1 is an amount that is not known.
func eachAmount(t *testing.T, of func(*node.Node) node.Amount, cases map[string]amountCase) {
	t.Helper()
	for name, c := range cases {
		amount := of(nodeOf(t, c.group))
		if !amount.Known {
			amount.Value = -1
		}
		if amount.Value != c.want {
			t.Errorf("%s: got %d (%s), want %d", name, amount.Value, amount.Source, c.want)
		}
	}
}

type amountCase struct {
	group group
	want  int64
}

// The figures of plain types are those of eni-max-pods.txt in awslabs/amazon-eks-ami.
func TestMaxPods(t *testing.T) {
	const prefixes = `vpcCni: {env: [{name: ENABLE_PREFIX_DELEGATION, value: "true"}]}`
	eachAmount(t, func(n *node.Node) node.Amount { return n.MaxPods }, map[string]amountCase{
		"the image's own":         {eksConfig("instanceType: m5.large", ""), 29},
		"uncapped by the image":   {eksConfig("instanceType: m5.24xlarge", ""), 737},
		"useMaxPods off":          {eksConfig("instanceType: m5.large", "useMaxPods: false"), -1},
		"a flag":                  {kubeadm("instanceType: m5.large", `max-pods: "40"`), 40},
		"no setting":              {kubeadm("instanceType: m5.large", ""), -1},
		"managed, under 30 vCPUs": {group{Pool: managed, Machine: "instanceType: m5.4xlarge"}, 110},
		"managed, 32 vCPUs":       {group{Pool: managed, Machine: "instanceType: m5.8xlarge"}, 234},
		"managed, capped":         {group{Pool: managed, Machine: "instanceType: m5.24xlarge"}, 250},
		"managed, with prefixes":  {group{Pool: managed, Machine: "instanceType: t3.micro", EKS: prefixes}, 2*1*16 + 2},
		"Xen has no prefixes":     {group{Pool: managed, Machine: "instanceType: m4.large", EKS: prefixes}, 20},
	})
}

func TestAllocatableCPU(t *testing.T) {
	eachAmount(t, func(n *node.Node) node.Amount { return n.CPU.Allocatable }, map[string]amountCase{
		"two cores on EKS":        {eksConfig("instanceType: m5.large", ""), 2000 - 60 - 10},
		"16 cores on EKS":         {eksConfig("instanceType: m5.4xlarge", ""), 16000 - 60 - 10 - 10 - 30},
		"a flag replaces it all":  {eksConfig("instanceType: m5.large", "kubeletExtraArgs: {kube-reserved: memory=1Gi}"), 2000},
		"both reservations":       {kubeadm("instanceType: m5.large", "kube-reserved: cpu=100m, system-reserved: cpu=0.2"), 1700},
		"reserved CPUs beat them": {kubeadm("instanceType: m5.2xlarge", `reserved-cpus: "0-1,4", kube-reserved: cpu=1`), 5000},
	})
}

func TestWhatTheKubeletKeepsOfMemory(t *testing.T) {
	kept := func(n *node.Node) node.Amount {
		return node.Amount{Known: true, Value: n.Memory.Visible - n.Memory.Allocatable.Value}
	}
	eachAmount(t, kept, map[string]amountCase{
		"the kubelet's default":    {kubeadm("instanceType: m5.large", ""), 100},
		"on EKS":                   {eksConfig("instanceType: m5.large", ""), 255 + 11*29 + 100},
		"whatever max-pods says":   {eksConfig("instanceType: m5.large", `kubeletExtraArgs: {max-pods: "110"}`), 255 + 11*29 + 100},
		"100% turns eviction off":  {kubeadm("instanceType: m5.large", `eviction-hard: "memory.available<100%"`), 0},
		"another signal drops its": {kubeadm("instanceType: m5.large", `eviction-hard: "nodefs.available<5%"`), 0},
		"rounded up":               {kubeadm("instanceType: m5.large", "kube-reserved: memory=1G"), 954 + 100},
	})
}

func TestWhatTheFileSystemTakes(t *testing.T) {
	taken := func(n *node.Node) node.Amount {
		return node.Amount{Known: n.Disk.Capacity.Known, Value: n.Disk.Capacity.Value - n.Disk.Visible}
	}
	eachAmount(t, taken, map[string]amountCase{
		"Amazon Linux": {group{Pool: managed, Machine: "amiType: AL2023_x86_64_STANDARD"}, 128},
		"Bottlerocket": {group{Pool: managed, Machine: "amiType: BOTTLEROCKET_x86_64"}, 1024},
		"no size":      {kubeadm("instanceType: m5.large", ""), -1},
	})
}

func TestAMixedPoolGuaranteesTheLeastOfEachResource(t *testing.T) {
	n := nodeOf(t, group{
		Pool:    "AWSMachinePool",
		Machine: "mixedInstancesPolicy: {overrides: [{instanceType: c5.xlarge}, {instanceType: r5.large}]}",
	})
	_, hasType := n.Label("node.kubernetes.io/instance-type")
	if n.CPU.Capacity.Value != 2000 || n.Memory.Capacity.Value != 8192 || hasType {
		t.Errorf("got %+v", n)
	}
}

func TestTheLastSourceOfALabelWins(t *testing.T) {
	g := kubeadm("instanceType: m5.large", `node-labels: "a=1,a=2,b=1,b={{ boot }},kubernetes.io/arch=arm64"`)
	g.Labels = "node-role.kubernetes.io/gpu: x, x.node.cluster.x-k8s.io/k: v, stays: off-the-node"
	n := nodeOf(t, g)
	for key, want := range map[string]string{
		"a": "2", "b": "", "kubernetes.io/arch": "amd64",
		"node-role.kubernetes.io/gpu": "x", "x.node.cluster.x-k8s.io/k": "v", "stays": "",
	} {
		if got, _ := n.Label(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

package check_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

var onAL2023 = group{
	Machine:       "instanceType: m6i.large, ami: {id: ami-1}, rootVolume: {size: 20}",
	BootstrapKind: "NodeadmConfig", Bootstrap: "kubelet: {flags: [--node-labels=pool=web, '--register-with-taints=own:NoSchedule']}",
}

// asPredicted has the figures of a real m6i.large on AL2023.
var asPredicted = fleettest.Node{
	Labels: "pool: web", Taints: "{key: own, effect: NoSchedule}",
	Capacity:    "cpu: 2, memory: 7967032Ki, ephemeral-storage: 20893676Ki",
	Allocatable: "cpu: 1930m, memory: 7276856Ki, ephemeral-storage: 18181869946, pods: 29",
}

func booted(pairs ...string) text { return text(onAL2023.String()) + with(asPredicted, pairs...) }

func tainted(key string) []string {
	return []string{"taints: [", "taints: [{key: " + key + ", effect: NoSchedule}, "}
}

func TestANodeDiffersBeyondTheModelsError(t *testing.T) {
	skipping := func(what string, input text) text {
		return with(input, "annotations: {}", "annotations: {capa-annotator.io/skip: '"+what+"'}")
	}
	cases{
		"as predicted":            {booted(), ""},
		"a kernel that sees more": {booted("7967032Ki", "8167032Ki", "7276856Ki", "7476856Ki"), ""},
		"less memory":             {booted("7276856Ki", "7176856Ki"), "warning"},
		"more memory":             {booted("7276856Ki", "7864632Ki"), "warning"},
		"less cpu":                {booted("1930m", "1900m"), "warning"},
		"less disk":               {booted("18181869946", "17000000000"), "warning"},
		"more pods":               {booted("pods: 29", "pods: 110"), "warning"},
		"a skipped figure":        {skipping("maxPods", booted("pods: 29", "pods: 110")), ""},
		"an extra label":          {booted("pool: web", "pool: web, a: b"), ""},
		"another value":           {booted("pool: web", "pool: old"), "warning"},
		"a missing label":         {booted("pool: web", "a: b"), "warning"},
		"before it is ready":      {booted("pool: web", "a: b", `"True"`, `"False"`, "key: own", "key: boot"), ""},
		"a skipped label":         {skipping("label:pool", booted("pool: web", "pool: old")), ""},
		"a lasting taint":         {booted(tainted("dedicated")...), "warning"},
		"a missing taint":         {booted("{key: own, effect: NoSchedule}", ""), "warning"},
		"a skipped taint":         {skipping("taint:dedicated", booted(tainted("dedicated")...)), ""},
		"one in repair":           {booted("taints: [", "unschedulable: true, taints: [{key: repair, effect: NoExecute}, "), ""},
		"a drain":                 {booted(tainted("aws-node-termination-handler/spot-itn")...), ""},
		"a condition":             {booted(tainted("node.kubernetes.io/disk-pressure")...), ""},
		"an older template":       {booted("m6i.large", "m6i.xlarge", "1930m", "3920m"), ""},
		"many Nodes, one cause":   {booted("1930m", "1900m") + with(asPredicted, "1930m", "1900m", `"n"`, "m"), "warning"},
	}.run(t, "node-differs")
	cases{"a taint that the config knows": {booted(tainted("boot")...), ""}}.under(t, config.Config{StartupTaints: []string{"boot"}}, "node-differs")

	says(t, booted("7276856Ki", "6000Mi"), "the Node n has allocatable memory 6000Mi (predicted 7085Mi); if its image is the cause")
	says(t, booted()+with(asPredicted, "pool: web", "pool: old", `"n"`, "m"), `1 of its 2 Nodes: m has the label pool=old (predicted "web")`)
	says(t, with(booted(), "flags: [", "flags: [--max-pods=40, "), "pods 29 (predicted 40); correct the manifests")
	says(t, booted("cpu: 2", "cpu: 1", "1930m", "930m"), "cpu 930m (predicted 1930m); correct the manifests")
	says(t, booted("7276856Ki", "7GB"), `passed over: its allocatable memory, "7GB", is not a quantity`)
	says(t, booted("m6i.large", "m5.large"), "passed over: it is not of the present template")
}

func TestANodeThatHasMoreThanItsProfilePromisesIsANote(t *testing.T) {
	profiled := config.Config{Images: []image.Profile{{Name: "p", AMIIDs: []string{"ami-1"}, SystemReserved: image.Amounts{"memory": "1Gi"}}}}
	cases{
		"more": {booted(), "info"},
		"less": {booted("7276856Ki", "5Gi"), "warning"},
	}.under(t, profiled, "node-differs")
}

func TestAPoolsNodeIsComparedWithItsOwnType(t *testing.T) {
	pool := group{
		Pool: "AWSMachinePool", BootstrapKind: "KubeadmConfig",
		Machine: "mixedInstancesPolicy: {overrides: [{instanceType: m6i.large}, {instanceType: m6i.xlarge}]}",
	}
	larger := fleettest.Node{Type: "m6i.xlarge", Annotations: fleettest.OwnedBy("MachinePool", "w"), Allocatable: "cpu: 4, memory: 15980856Ki"}
	cases{
		"the larger":             {text(pool.String() + larger.String()), ""},
		"as little as the other": {text(pool.String()) + with(larger, "cpu: 4", "cpu: 2"), "warning"},
	}.run(t, "node-differs")
}

func TestDevicesDifferUnlessTheyAreStartingOrVouchedFor(t *testing.T) {
	g := group{Machine: "instanceType: g5.xlarge", BootstrapKind: "KubeadmConfig"}
	having := func(count string) string {
		return fleettest.Node{Type: "g5.xlarge", Allocatable: "memory: 15660Mi, nvidia.com/gpu: " + count}.String()
	}
	vouched := g
	vouched.Annotations = "capacity.cluster-autoscaler.kubernetes.io/gpu-count: '4'"
	cases{
		"one":              {text(g.String() + having("1")), ""},
		"none":             {text(g.String() + having("0")), "warning"},
		"none on one":      {text(g.String() + having("0") + having("1")), ""},
		"sliced":           {text(g.String() + having("4")), "warning"},
		"the user's count": {text(vouched.String() + having("4")), ""},
	}.run(t, "node-differs")
}

func TestAProfileThatReservesMoreThanTheMachineIsAnError(t *testing.T) {
	profiled := config.Config{Images: []image.Profile{{Name: "p", AMIIDs: []string{"ami-1"}, SystemReserved: image.Amounts{"cpu": "200"}}}}
	cases{"cores for millicores": {onAL2023, "error"}}.under(t, profiled, "allocatable-exhausted")
}

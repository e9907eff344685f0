package nodegroup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

// reservedBy gives the millicores and the MiB that the first group's node keeps from pods, less the eviction threshold.
func reservedBy(t *testing.T, manifests string) string {
	t.Helper()
	n := fleettest.Inspect(t, manifests).Groups[0].Node
	return fmt.Sprint(n.CPU.Visible-n.CPU.Allocatable.Value, " ", n.Memory.Visible-n.Memory.Allocatable.Value-100)
}

func TestROSASizesByThePoolsReleaseOrElseItsClusters(t *testing.T) {
	const reference = "controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: ROSAControlPlane, name: c}"
	cluster := fleettest.Document("", "Cluster", "demo", reference) + fleettest.Document("controlplane", "ROSAControlPlane", "c", "version: 4.22.1")
	pool := func(spec string) string {
		return fleettest.Group{Pool: "ROSAMachinePool", Machine: "instanceType: r5a.xlarge, " + spec}.String()
	}
	for manifests, want := range map[string]string{
		pool("version: 4.15.0"):           "80 3072",
		pool("version: 4.15.0") + cluster: "80 3072",
		pool("") + cluster:                "500 2048",
		pool(""):                          "500 3072",
	} {
		fleettest.Expect(t, manifests, reservedBy(t, manifests), want)
	}
}

func sizedSet(provider string) string {
	return "---\n{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {name: w}, spec: {template: {spec: {providerSpec: {value: " +
		"{kind: AWSMachineProviderConfig, instanceType: r5a.xlarge, " + provider + "}}}}}}\n"
}

func clusterVersion(rest string) string {
	return "---\n{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, " + rest + "}\n"
}

func TestAMachineSetIsSizedWhereTheInputShowsIt(t *testing.T) {
	const fixed, api = "500 1024", "---\n{apiVersion: machineconfiguration.openshift.io/v1, "
	config := func(pool, spec string) string {
		return api + "kind: KubeletConfig, metadata: {name: k}, spec: {machineConfigPoolSelector: " +
			"{matchLabels: {pools.operator.machineconfiguration.openshift.io/" + pool + ": ''}}, " + spec + "}}\n"
	}
	set, latest := sizedSet(""), clusterVersion("spec: {channel: stable-4.22}")
	history := func(first string) string {
		return clusterVersion("status: {desired: {version: 4.22.1}, history: [{version: 4.22.1}, {version: " + first + "}]}")
	}
	for name, c := range map[string]struct{ manifests, want string }{
		"nothing shows it":      {set, fixed},
		"an older release":      {set + clusterVersion("spec: {channel: stable-4.20}"), fixed},
		"a newer channel":       {set + latest, "500 2048"},
		"the first with it":     {set + clusterVersion("spec: {channel: fast-4.21, desiredUpdate: {version: 4.21.0}}"), "500 3072"},
		"installed with it":     {set + history("4.21.0"), "500 2048"},
		"upgraded to it":        {set + history("4.20.15"), fixed},
		"the upgrade's opt-out": {set + latest + api + "kind: MachineConfig, metadata: {name: 50-worker-auto-sizing-disabled}}\n", fixed},
		"ROSA classic":          {sizedSet("tags: [{name: red-hat-clustertype, value: rosa}]"), "500 3072"},
		"asked for":             {set + config("worker", "autoSizingReserved: true"), "500 3072"},
		"for all but the workers": {
			set + strings.NewReplacer("matchLabels: {", "matchExpressions: [{operator: DoesNotExist, key: ", ": ''}", "}]").Replace(config("worker", "autoSizingReserved: true")),
			fixed,
		},
		"for the masters":        {set + config("master", "autoSizingReserved: true"), fixed},
		"turned off":             {set + latest + config("worker", "autoSizingReserved: false"), fixed},
		"a fixed figure":         {set + latest + config("worker", "kubeletConfig: {systemReserved: {memory: 5Gi}}"), "500 5120"},
		"a config of other keys": {set + latest + config("worker", "kubeletConfig: {podPidsLimit: 4096}"), "500 2048"},
	} {
		fleettest.Expect(t, name, reservedBy(t, c.manifests), c.want)
	}
}

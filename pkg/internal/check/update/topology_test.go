package update_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

func class(name, controlPlane string) string {
	ref := func(group, kind string) string {
		return "{templateRef: {apiVersion: " + group + ".cluster.x-k8s.io/v1beta2, kind: " + kind + "Template, name: w}}"
	}
	worker := "{class: w, bootstrap: " + ref("bootstrap", "KubeadmConfig") + ", infrastructure: " + ref("infrastructure", "AWSMachine") + "}"
	const patch = "patches: [{name: p, definitions: [{selector: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, " +
		"kind: AWSMachineTemplate, matchResources: {machineDeploymentClass: {names: [w]}}}, " +
		"jsonPatches: [{op: add, path: /spec/template/spec/instanceType, value: r5.large}]}]}]"
	spec := "controlPlane: " + ref("controlplane", controlPlane) + ", workers: {machineDeployments: [" + worker + "]}, " + patch
	return fleettest.Document("", "ClusterClass", name, spec)
}

const topologySpec = "topology: {classRef: {name: a}, version: v1.32.1, workers: {machineDeployments: [{class: w, name: w}]}}"

var topology = fleettest.Document("", "Cluster", "demo", topologySpec) +
	class("a", "KubeadmControlPlane") + class("alike", "KubeadmControlPlane") + class("eks", "AWSManagedControlPlane") +
	fleettest.Document("infrastructure", "AWSMachineTemplate", "w", m5)

func TestATopologyOnlyMovesForward(t *testing.T) {
	const waived = "{name: demo}>{name: demo, annotations: {unsafe.topology.cluster.x-k8s.io/disable-update-"
	const infrastructure = "infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: w}"
	const plain = topologySpec + ">" + infrastructure
	// Each side is the topology with some OLD>NEW replaced, with | between them.
	edited := func(replacements string) string {
		manifests := topology
		for replacement := range strings.SplitSeq(replacements, "|") {
			old, text, _ := strings.Cut(replacement, ">")
			manifests = strings.Replace(manifests, old, text, 1)
		}
		return manifests
	}
	expectEach(t, edited, []change{
		{"", "v1.32.1>v1.33.9", ""},
		{"", "v1.32.1>v1.32.0", "error version: the version cannot fall from v1.32.1"},
		{"", "v1.32.1>'v1.32.${PATCH}'", ""},
		{"", "v1.32.1>v1.32.0|" + waived + "version-check: ''}}", ""},
		{"", "v1.32.1>v1.34.0", "error version: the version cannot skip a minor one from v1.32.1; go to v1.33 first"},
		{"", "v1.32.1>v1.34.0|patches:>kubernetesVersions: [v1.32.1, v1.33.0, v1.34.0], patches:", ""},
		{"", "v1.32.1>v1.34.0|{name: a}>{name: absent}", "warning version…unless the class plans upgrades"},
		{"", "{name: a}>{name: alike}", ""},
		{"", "{name: a}>{name: eks}", "error name: the Cluster cannot move to a class with another kind of template for controlPlane"},
		{"", "KubeadmControlPlane>AWSManagedControlPlane", "error kind: the kind of template for controlPlane cannot change"},
		{"", "AWSMachineTemplate>OtherTemplate", "error kind: the kind of template for the workers of class w cannot change"},
		{"", "KubeadmConfig>EKSConfig", ""},
		{"", plain, "error topology: topology cannot be removed"},
		{plain, "", "error topology: a Cluster cannot gain a topology"},
		{plain, waived + "class-name-check: ''}}", "error infrastructureRef: infrastructureRef cannot be removed"},
		{plain, waived + "class-name-check: ''}}|topology: >" + infrastructure + ", topology: ", ""},

		// The stored template counts, and not what a patch makes of it.
		{"", "r5.large>r5.xlarge", ""},
		{"", m5 + ">" + c5, "error instanceType"},
	})
}

func TestAKubeadmControlPlaneSkipsNoMinorVersion(t *testing.T) {
	expectEach(t, func(version string) string {
		const machines = "machineTemplate: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: w}}}"
		return fleettest.Document("controlplane", "KubeadmControlPlane", "w", machines+", version: "+version) +
			fleettest.Document("infrastructure", "AWSMachineTemplate", "w", m5)
	}, []change{{"v1.32.0", "v1.33.5", ""}, {"v1.32.9", "v1.34.0", "error version"}})
}

func TestAVariableCannotMoveAClusterToAnotherRegion(t *testing.T) {
	const kind = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterTemplate"
	const spec = "infrastructure: {templateRef: {" + kind + ", name: w}}, variables: [{name: region, schema: {openAPIV3Schema: {type: string}}}], " +
		"patches: [{name: region, definitions: [{selector: {" + kind + ", matchResources: {infrastructureCluster: true}}, " +
		"jsonPatches: [{op: add, path: /spec/template/spec/region, valueFrom: {variable: region}}]}]}, "
	in := func(region string) string {
		manifests := strings.Replace(topology, "patches: [", spec, 1)
		manifests = strings.Replace(manifests, "version: ", "variables: [{name: region, value: '"+region+"'}], version: ", 1)
		return manifests + fleettest.Document("infrastructure", "AWSClusterTemplate", "w", "")
	}
	expectEach(t, in, []change{
		{"us-east-1", "us-west-2", "warning value…another region"},
		{"us-east-1", "${REGION}", ""},
	})
}

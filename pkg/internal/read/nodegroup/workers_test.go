package nodegroup_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

const oneWorker = "workers: {machineDeployments: [{name: md, class: small}]}"

func topologyCluster(topology string) string {
	return fleettest.Document("", "Cluster", "demo", "topology: {classRef: {name: c}, version: v1.33.0, "+topology+"}")
}

func templateRef(group, kind string) string {
	return "{templateRef: {apiVersion: " + group + ".cluster.x-k8s.io/v1beta2, kind: " + kind + "Template, name: t}}"
}

// class has the workers small and pool, and its templates.
func class(spec string) string {
	bootstrap := "bootstrap: " + templateRef("bootstrap", "KubeadmConfig")
	small := "{class: small, infrastructure: " + templateRef("infrastructure", "AWSMachine") + ", " + bootstrap + "}"
	pool := "{class: pool, infrastructure: " + templateRef("infrastructure", "AWSManagedMachinePool") + ", " + bootstrap + "}"
	workers := "workers: {machineDeployments: [" + small + "], machinePools: [" + pool + "]}, "
	return fleettest.Document("", "ClusterClass", "c", workers+spec) +
		fleettest.Document("infrastructure", "AWSMachineTemplate", "t", m5) +
		fleettest.Document("infrastructure", "AWSManagedMachinePoolTemplate", "t", m5+"amiType: AL2023_x86_64_STANDARD") +
		fleettest.Document("infrastructure", "AWSClusterTemplate", "t", "region: eu-west-1") +
		fleettest.Document("infrastructure", "AWSManagedClusterTemplate", "t", "") +
		fleettest.Document("controlplane", "AWSManagedControlPlaneTemplate", "t", "region: us-east-2, version: v1.30") +
		fleettest.Document("controlplane", "KubeadmControlPlaneTemplate", "t", "") +
		fleettest.Document("bootstrap", "KubeadmConfigTemplate", "t", "")
}

// patch has one operation on a template, for the part that match selects.
func patch(kind, match, operation string) string {
	selector := "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: " + kind + ", matchResources: {" + match + "}}"
	return "patches: [{name: p, definitions: [{selector: " + selector + ", jsonPatches: [{" + operation + "}]}]}], "
}

func patchSmall(operation string) string {
	return patch("AWSMachineTemplate", "machineDeploymentClass: {names: [small]}", operation)
}

func patchPool(operation string) string {
	return patch("AWSManagedMachinePoolTemplate", "machinePoolClass: {names: [pool]}", operation)
}

const external = "patches: [{name: hook, external: {generatePatchesExtension: x}}], "

var onAWSCluster = "infrastructure: " + templateRef("infrastructure", "AWSCluster") + ", "

func TestAWorkerIsReadFromItsEntryAndItsClass(t *testing.T) {
	manifests := topologyCluster(oneWorker) + class("")
	g := groupIn(t, manifests)
	wantFacts(t, g, `Kind=MachineDeployment; Name=md; Worker; Version=v1.33.0; Types=m5.large; Bootstrap=KubeadmConfig;
		Sources=Cluster, AWSMachineTemplate, KubeadmConfigTemplate; Scaling.InAnnotations; Machine.Known;
		Machine.FailureDomain; Machine.NeedsPrivateSubnet; Machine.SecretUserData=set; Machine.Image.Family=ubuntu`)
	if path := strings.Join(g.Target.Path, "."); path != "spec.topology.workers.machineDeployments.0" {
		t.Errorf("its annotations go to %s", path)
	}

	const inEntry, inClass = "name: md -> name: md, ", "{class: small, -> {class: small, "
	const maxSize = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"
	const unknown = `no Types; no Bootstrap; Sources=Cluster; no Machine.Known; no Machine.NeedsPrivateSubnet;
		no Machine.SecretUserData; Machine.Image.Origin=id; Machine.Image.Family=unknown; `
	wantChanges(t, "", editing(manifests), []row{
		{"replicas", inEntry + "replicas: 2", "Scaling.Replicas=2"},
		{"a zone", inEntry + "failureDomain: a", "Machine.Zones=a"},
		{"the class's zone", inClass + "failureDomain: b,", "Machine.Zones=b"},
		{"taints", inEntry + "taints: [{key: a, effect: NoSchedule}]", "Taints=a:NoSchedule"},
		{"bounds", inEntry + "metadata: {annotations: {" + maxSize + ": '3'}}",
			"Scaling.Max=3; Annotations=" + maxSize + ":3"},
		{"the class's bounds", inClass + "metadata: {annotations: {" + maxSize + ": '4'}},",
			"Scaling.Max=4; Inherited=" + maxSize + ":4"},
		{"metadata that is a placeholder", inEntry + "metadata: '${M}'", "Unresolved=placeholder"},
		{"a class that is not defined", "class: small -> class: large",
			unknown + "Unresolved=class-missing; Kubelet.Unread=the worker's class is not in the input"},
		{"an external patch", "spec: {workers -> spec: {" + external + "workers",
			unknown + "Unresolved=patch-external; Kubelet.Unread=an external patch may change the bootstrap config"},
		{"a patch, which sees the CRD's defaults", "spec: {workers -> spec: {" + patchSmall("op: replace, path: /spec/template/spec/instanceType, value: c5.large") + "workers",
			"Types=c5.large; Machine.HostAffinity=default"},
	})
}

func TestAWorkersLabelsComeAfterThoseOfItsClass(t *testing.T) {
	manifests := edited(t, topologyCluster(oneWorker), "name: md", "name: md, metadata: {labels: {a: own}}") +
		edited(t, class(""), "{class: small,", "{class: small, metadata: {labels: {a: class}},")
	if got := factsOf(groupIn(t, manifests))["Labels"]; got != "a=class (on machine), a=own (on machine)" {
		t.Errorf("got %s", got)
	}
}

func TestAPoolWorkerSharesItsTemplateAndHasNoNameYet(t *testing.T) {
	manifests := topologyCluster("workers: {machinePools: [{name: mp, class: pool, failureDomains: [a, b]}]}") + class("")
	got := factsOf(groupIn(t, strings.ReplaceAll(manifests, "metadata: {name", "metadata: {namespace: team, name")))
	for path, want := range map[string]string{
		"Kind": "MachinePool", "Types": "m5.large", "Labels": onDemandLabel, "Machine.Zones": "a, b",
		"Machine.FailureDomain": "", "Pool.Resource": "",
	} {
		if got[path] != want {
			t.Errorf("%s: got %q, want %q", path, got[path], want)
		}
	}
}

func TestAWorkerTellsWhichTemplateOtherAnnotationsWouldChange(t *testing.T) {
	const readsThem = "op: add, path: /spec/template/spec/sshKeyName, " +
		"valueFrom: {template: 'k{{ .builtin.machineDeployment.metadata.annotations.a }}'}"
	cluster := edited(t, topologyCluster(oneWorker), "name: md", "name: md, metadata: {annotations: {a: b}}")
	g := groupIn(t, cluster+class(patchSmall(readsThem)))
	if changed := g.TemplateChangedBy(map[string]string{"a": "c"}); changed == nil || changed.Kind != "AWSMachineTemplate" {
		t.Errorf("got %v", changed)
	}
}

func TestATopologyGivesTheGroupsThatAreOnAWS(t *testing.T) {
	cluster := topologyCluster("controlPlane: {replicas: 3}, " + oneWorker)
	plane := "controlPlane: {machineInfrastructure: " + templateRef("infrastructure", "AWSMachine") + "}, "
	onDocker := "infrastructure: " + templateRef("infrastructure", "DockerCluster")
	for _, c := range []struct {
		name, manifests string
		want            []string
	}{
		{"a control plane on machines", cluster + class(plane), []string{"md", "control-plane"}},
		{"one that a webhook patches", cluster + class(plane+external), []string{"md"}},
		{"a worker of another provider", cluster + edited(t, class(""), "AWSMachine", "DockerMachine"), nil},
		{"a worker on AWS in another's cluster", cluster + class(onDocker), []string{"md"}},
		{"no class, so perhaps on AWS", cluster, []string{"md"}},
		{"no worker class in another's cluster", edited(t, cluster, "small", "large") + class(onDocker), nil},
		{"no topology", fleettest.Document("", "Cluster", "demo", ""), nil},
	} {
		var got []string
		for _, g := range groupsIn(t, c.manifests) {
			got = append(got, g.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
	g := groupIn(t, topologyCluster("controlPlane: {replicas: 3}")+class(plane))
	wantFacts(t, g, `Kind=ControlPlane; Name=control-plane; Worker; Version=v1.33.0; Types=m5.large; Scaling.Replicas=3;
		Sources=Cluster, AWSMachineTemplate; Machine.Known; Machine.FailureDomain; Machine.NeedsPrivateSubnet;
		Machine.SecretUserData=set; Machine.Image.Family=ubuntu`)
	if g.Cluster.Name != "demo" {
		t.Errorf("it is in the cluster %q", g.Cluster.Name)
	}
}

func patchCluster(operation string) string {
	return patch("AWSClusterTemplate", "infrastructureCluster: true", operation)
}

// A path that a template lacks may be one that a webhook fills in. An unknown op is a sure failure.
const (
	doubtful = "op: replace, path: /spec/template/spec/network/vpc/cidrBlock, value: x"
	failing  = "op: move, path: /spec/template/spec/region"
)

func TestATopologysNetworkComesFromItsPatchedTemplates(t *testing.T) {
	cluster := func(t *testing.T, spec string) *declared.Cluster {
		return groupIn(t, topologyCluster(oneWorker)+class(spec)).Cluster
	}
	const onEC2 = "Sources=Cluster, ClusterClass, AWSClusterTemplate; Network.Version=v1.33.0; "
	wantFacts(t, cluster(t, ""), "Name=demo; Resource=Cluster; Sources=Cluster, ClusterClass; HasTopology; Version=v1.33.0")
	wantChanges(t, "", cluster, []row{
		{"as it stands", onAWSCluster, onEC2 + "Network.Region=eu-west-1"},
		{"patched", onAWSCluster + patchCluster("op: add, path: /spec/template/spec/region, value: sa-east-1"),
			onEC2 + "Network.Region=sa-east-1"},
		{"a patch that fails", onAWSCluster + patchCluster(failing), "Findings=patch-failed"},
		{"an external patch", onAWSCluster + external, ""},
		{"a missing template", edited(t, onAWSCluster, "name: t", "name: gone"), ""},
		{"under kubeadm", onAWSCluster + "controlPlane: " + templateRef("controlplane", "KubeadmControlPlane"),
			`ControlPlaneKind=KubeadmControlPlane; Network.Region=eu-west-1; Network.Version=v1.33.0;
			Sources=Cluster, ClusterClass, KubeadmControlPlaneTemplate, AWSClusterTemplate`},
		{"past a missing control plane", onAWSCluster + "controlPlane: " + templateRef("controlplane", "RKE2ControlPlane"),
			onEC2 + "ControlPlaneKind=RKE2ControlPlane; Network.Region=eu-west-1"},
		{"EKS wins, at the topology's version", onAWSCluster + "controlPlane: " + templateRef("controlplane", "AWSManagedControlPlane"),
			`ControlPlaneKind=AWSManagedControlPlane; Network.EKS; Network.Region=us-east-2; Network.Version=v1.33.0;
			Sources=Cluster, ClusterClass, AWSManagedControlPlaneTemplate, AWSClusterTemplate`},
		{"another provider", "infrastructure: " + templateRef("infrastructure", "DockerCluster"), "OtherProvider"},
	})
}

func TestATopologysFaultsAreToldOnlyIfItHasAGroup(t *testing.T) {
	const required = "variables: [{name: v, required: true, schema: {openAPIV3Schema: {type: string}}}]"
	const onePool = "workers: {machinePools: [{name: mp, class: pool}]}"
	withoutSchema := strings.ReplaceAll(onAWSCluster+patchCluster(doubtful), "AWSCluster", "AWSManagedCluster")
	for _, c := range []struct{ topology, class, want string }{
		{oneWorker, required, "variable-missing"},
		{oneWorker, onAWSCluster + patchCluster(failing), "patch-failed"},
		{oneWorker, withoutSchema, "patch-failed"},
		{onePool, patchPool(doubtful), "patch-failed"},
		{"", required, ""},
	} {
		var codes []string
		for _, f := range fleettest.Run(t, topologyCluster(c.topology)+class(c.class), config.Config{}, pipeline.Inspect).Findings {
			if f.Kind != finding.LaunchRefused { // a note on the instance profile
				codes = append(codes, f.Kind.Code)
			}
		}
		wantList(t, codes, c.want)
	}
}

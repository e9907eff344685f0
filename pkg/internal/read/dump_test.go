package read_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

const (
	core, infrastructure = "cluster.x-k8s.io/v1beta2", "infrastructure.cluster.x-k8s.io/v1beta2"
	ofW                  = "labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: w}"
	bare                 = "a: b"
)

var (
	ownedBy = fleettest.OwnedBy
	kubeadm = fleettest.Group{Machine: "instanceType: m6i.large, ami: {id: ami-1}", BootstrapKind: "KubeadmConfig", Version: "v1.32.2"}
)

// realNode fills in what a Node needs to be of use.
func realNode(n fleettest.Node) string {
	n.Allocatable = "memory: 7Gi"
	if n.Version == "" {
		n.Version = "v1.32.2"
	}
	return n.String()
}

func annotatedNode(annotations string) string {
	return realNode(fleettest.Node{Annotations: annotations})
}

func renamed(name string, g fleettest.Group) string {
	return strings.ReplaceAll(g.String(), "name: w", "name: "+name)
}

// machine is that of the Node n.
func machine(metadata, spec, status string) string {
	const refs = "infrastructureRef: {kind: AWSMachine, name: m}, bootstrap: {configRef: {kind: KubeadmConfig, name: m}}, "
	return resource(core, "Machine", "name: m, "+metadata, "spec: {"+refs+spec+"}, status: {"+status+"}")
}

const joined = `nodeRef: {name: "n"}`

func TestANodeIsMatchedToItsGroup(t *testing.T) {
	w, long := kubeadm.String(), strings.Repeat("x", 60)
	pool := fleettest.Group{Pool: "AWSMachinePool", Machine: "awsLaunchTemplate: {instanceType: m6i.large}"}.String()
	rosa := func(name string) string {
		return renamed(name, fleettest.Group{Pool: "ROSAMachinePool", Machine: "instanceType: m6i.large, nodePoolName: " + name})
	}
	worker := ofClass + class("AWSMachineTemplate")
	openShift := resource("machine.openshift.io/v1beta1", "MachineSet", "name: w",
		"spec: {template: {spec: {providerSpec: {value: {kind: AWSMachineProviderConfig, instanceType: m6i.large}}}}}")
	hosted := realNode(fleettest.Node{Labels: "hypershift.openshift.io/nodePool: p-big-w", Annotations: "cluster.x-k8s.io/cluster-name: 2abc"})
	withID := realNode(fleettest.Node{Annotations: bare, Spec: "providerID: 'aws:///a/i-1'"})
	for name, c := range map[string]struct{ manifests, want string }{
		"its MachineSet's name":        {w + annotatedNode(ownedBy("MachineSet", "w-5fq9d")), "MachineDeployment w"},
		"a set of a group that's gone": {w + annotatedNode(ownedBy("MachineSet", "w-large-5fq9d")), ""},
		"a name that was cut":          {renamed(long, kubeadm) + annotatedNode(ownedBy("MachineSet", long[:58]+"5fq9d")), "MachineDeployment " + long},
		"a pool beside its namesake":   {w + pool + annotatedNode(ownedBy("MachinePool", "w")), "MachinePool w"},
		"a pool's name is whole":       {pool + annotatedNode(ownedBy("MachinePool", "w-large")), ""},
		"a control plane":              {w + annotatedNode(ownedBy("KubeadmControlPlane", "w")), ""},
		"another cluster":              {w + strings.Replace(realNode(fleettest.Node{}), "demo", "other", 1), ""},
		"another namespace": {
			strings.ReplaceAll(w, "metadata: {name: w", "metadata: {namespace: a, name: w") +
				annotatedNode(ownedBy("MachineSet", "w-5fq9d")+", cluster.x-k8s.io/cluster-namespace: b"), "",
		},
		"a topology's worker":       {worker + annotatedNode(ownedBy("MachineSet", "demo-a-x7k2p-5fq9d")), "MachineDeployment a"},
		"a worker by its Machine":   {worker + machine("labels: {topology.cluster.x-k8s.io/deployment-name: a}", "", joined) + annotatedNode(bare), "MachineDeployment a"},
		"a Machine's nodeRef":       {w + machine(ofW, "", joined) + annotatedNode(bare), "MachineDeployment w"},
		"a Machine's providerID":    {w + machine(ofW, "providerID: 'aws:///a/i-1'", "") + withID, "MachineDeployment w"},
		"a namesake in another VPC": {w + machine(ofW, "providerID: 'aws:///a/i-2'", joined) + withID, ""},
		"a dumped MachineSet": {
			w + resource(core, "MachineSet", "name: odd, ownerReferences: [{kind: MachineDeployment, name: w}]", "") + annotatedNode(ownedBy("MachineSet", "odd")),
			"MachineDeployment w",
		},
		"EKS's label is no deployment's": {w + realNode(fleettest.Node{Annotations: bare, Labels: "eks.amazonaws.com/nodegroup: w"}), ""},
		"another pool of its cluster":    {rosa("w") + strings.Replace(hosted, "p-big-w", "demo-big-w", 1), ""},
		"OpenShift":                      {openShift + annotatedNode("machine.openshift.io/machine: ns/w-5fq9d"), "MachineSet w"},
		"ROSA's longest name":            {rosa("w") + rosa("big-w") + hosted, "MachinePool big-w"},
	} {
		got := ""
		if g := fleettest.Inspect(t, c.manifests).Nodes[0].Group; g != nil && len(g.Nodes) == 1 {
			got = g.Declared.Kind + " " + g.Declared.Name
		}
		fleettest.Expect(t, name, got, c.want)
	}
}

func TestANodeIsMatchedAcrossRootsByItsCluster(t *testing.T) {
	in := func(cluster string) string { return strings.ReplaceAll(kubeadm.String(), "demo", cluster) }
	repository := func(dev string) files {
		const kustomization = "resources: [w.yaml]"
		return files{
			"dev/kustomization.yaml": kustomization, "dev/w.yaml": in(dev),
			"prod/kustomization.yaml": kustomization, "prod/w.yaml": in("demo"), "nodes.yaml": realNode(fleettest.Node{}),
		}
	}
	fleettest.Expect(t, "by its name", inspect(t, repository("dev")).Nodes[0].Group.Unit.Name, "prod")
	dumped := files{"git/w.yaml": in("demo"), "dump/w.yaml": strings.ReplaceAll(in("demo"), "metadata: {name: w", "metadata: {uid: u, name: w") + realNode(fleettest.Node{})}
	fleettest.Expect(t, "git before a dump", inspect(t, dumped).Nodes[0].Group.Declared.Place.Resource.File, "git/w.yaml")
	if n := inspect(t, repository("demo")).Nodes[0]; n.Group != nil || !strings.HasPrefix(n.Unused, "several") {
		t.Errorf("of two namesakes: %+v", n)
	}
}

func TestANodeOfAnotherTemplateIsUnused(t *testing.T) {
	w, plain := kubeadm.String(), realNode(fleettest.Node{})
	clone := func(apiVersion, kind, template, spec string) string {
		return w + plain + machine(ofW, "", joined) +
			resource(apiVersion, kind, "name: m, annotations: {cluster.x-k8s.io/cloned-from-name: "+template+"}", "spec: {"+spec+"}")
	}
	set := func(template string) string {
		return w + plain + resource(core, "MachineSet", "name: w-5fq9d, ownerReferences: [{kind: MachineDeployment, name: w}]",
			"spec: {template: {spec: {infrastructureRef: {kind: AWSMachineTemplate, name: "+template+"}}}}")
	}
	nodeadm := kubeadm
	nodeadm.BootstrapKind = "NodeadmConfig"
	for name, c := range map[string]struct{ manifests, want string }{
		"the present one":         {clone(infrastructure, "AWSMachine", "w", "ami: {id: ami-1}"), ""},
		"its present set":         {set("w"), ""},
		"a later patch release":   {w + realNode(fleettest.Node{Version: "v1.32.5"}), ""},
		"EKS's patch release":     {nodeadm.String() + realNode(fleettest.Node{Version: "v1.32.1-eks-5d632ec"}), ""},
		"the taint":               {w + realNode(fleettest.Node{Taints: "{key: node.cluster.x-k8s.io/outdated-revision}"}), "Cluster API marks it as outdated"},
		"the condition":           {w + plain + machine(ofW, "", joined+", conditions: [{type: UpToDate, status: 'False'}]"), "Cluster API marks it as outdated"},
		"that of v1beta1":         {w + plain + machine(ofW, "", joined+", v1beta2: {conditions: [{type: UpToDate, status: 'False'}]}"), "Cluster API marks it as outdated"},
		"another type":            {w + realNode(fleettest.Node{Type: "m5.large"}), "its instance type is m5.large"},
		"another minor version":   {nodeadm.String() + realNode(fleettest.Node{Version: "v1.31.9"}), "its kubelet is v1.31.9"},
		"an earlier patch":        {w + realNode(fleettest.Node{Version: "v1.32.1"}), "its kubelet is v1.32.1"},
		"its Machine's version":   {w + plain + machine(ofW, "version: v1.32.1", joined), "its Machine's version is 1.32.1"},
		"EKS's label":             {w + realNode(fleettest.Node{Labels: "eks.amazonaws.com/nodegroup-image: ami-0"}), "its image is ami-0"},
		"its AWSMachine's image":  {clone(infrastructure, "AWSMachine", "w", "ami: {id: ami-0}"), "its image is ami-0"},
		"an old machine template": {clone(infrastructure, "AWSMachine", "old", ""), "it was made from the AWSMachineTemplate old"},
		"an old bootstrap config": {clone("bootstrap.cluster.x-k8s.io/v1beta2", "KubeadmConfig", "old", ""), "it was made from the KubeadmConfigTemplate old"},
		"an old set":              {set("old"), "it was made from the AWSMachineTemplate old"},
	} {
		n := fleettest.Inspect(t, c.manifests).Nodes[0]
		got := strings.TrimPrefix(n.Unused, "it is not of the present template of MachineDeployment w, since ")
		fleettest.Expect(t, name, got, c.want)
	}
}

// The conditions are as CAPA's and Cluster API's controllers set them.
func TestADumpShowsAGroupsSetbacks(t *testing.T) {
	w := kubeadm.String()
	const failed = "conditions: [{type: Ready, status: 'False', severity: Error, message: 0 of 2}, " +
		"{type: InstanceReady, status: 'False', severity: Error, reason: InstanceProvisionFailed, message: none}]"
	owned := func(status string) string {
		return resource(infrastructure, "AWSMachine", "name: m, ownerReferences: [{kind: Machine, name: m}]", "status: {"+status+"}")
	}
	withStatus := func(manifests, kind, status string) string {
		return strings.Replace(manifests, "\nkind: "+kind+"\n", "\nkind: "+kind+"\nstatus: {"+status+"}\n", 1)
	}
	pool := fleettest.Group{Pool: "AWSManagedMachinePool"}.String()
	for name, c := range map[string]struct{ manifests, want string }{
		"by its Machine":          {w + machine(ofW, "", "") + owned(failed), "failed AWSMachine m: InstanceProvisionFailed: none"},
		"by its labels":           {w + resource(infrastructure, "AWSMachine", "name: m, "+ofW, "status: {"+failed+"}"), "failed AWSMachine m: InstanceProvisionFailed: none"},
		"one that had a Node":     {w + machine(ofW, "", joined) + owned(failed), ""},
		"one that is going":       {w + machine(ofW+", deletionTimestamp: '2026-01-01T00:00:00Z'", "", "") + owned(failed), ""},
		"an older template's":     {w + machine(ofW, "", "conditions: [{type: UpToDate, status: 'False'}]") + owned(failed), ""},
		"a summary of older ones": {withStatus(w, "MachineDeployment", "conditions: [{type: MachineSetReady, status: 'False', severity: Error}]"), ""},
		"another group's":         {renamed("v", kubeadm) + machine(ofW, "", "") + owned(failed), ""},
		"a failure message":       {w + machine(ofW, "", "deprecated: {v1beta1: {failureMessage: gone}}"), "failed Machine m: gone"},
		"one that is starting":    {w + machine(ofW, "", "") + owned("conditions: [{type: InstanceReady, status: 'False', severity: Warning}]"), ""},
		"one that has no Node":    {w + machine(ofW, "", "phase: Provisioned"), "Machine m: its instance runs, and no Node has joined yet"},
		"one that waits":          {w + machine(ofW, "", "") + owned("conditions: [{status: 'False', reason: WaitingForBootstrapData}]"), "AWSMachine m: it waits for its bootstrap data"},
		"a pool":                  {withStatus(pool, "AWSManagedMachinePool", "failureMessage: CREATE_FAILED"), "failed AWSManagedMachinePool w: CREATE_FAILED"},
		"a group that scales":     {withStatus(w, "MachineDeployment", "conditions: [{type: ScalingUp, status: 'True', message: from 0 to 1}]"), ""},
		"a group that may not": {
			withStatus(w, "MachineDeployment", "conditions: [{type: ScalingUp, status: 'True', reason: ScalingUp, message: it is blocked because of x}]"),
			"failed MachineDeployment w: ScalingUp: it is blocked because of x",
		},
	} {
		got := ""
		for _, s := range fleettest.Inspect(t, c.manifests).Groups[0].Setbacks {
			got += map[bool]string{true: "failed "}[s.IsFailure] + s.Resource.String() + ": " + s.Message
		}
		fleettest.Expect(t, name, got, c.want)
	}
}

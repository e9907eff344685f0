package read_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

func deployment(metadata string, images ...string) string {
	containers := ""
	for _, image := range images {
		containers += fmt.Sprintf("{image: %q}, ", image)
	}
	return resource("apps/v1", "Deployment", metadata, "spec: {template: {spec: {containers: ["+containers+"]}}}")
}

func TestComputeIsToldByItsAPI(t *testing.T) {
	const karpenter = "name: k, labels: {app.kubernetes.io/name: karpenter}"
	pool := func(ref string) string {
		return resource("karpenter.sh/v1", "NodePool", "name: p", "spec: {template: {spec: {nodeClassRef: {name: c, "+ref+"}}}}")
	}
	on := func(ref string) string {
		return fleettest.Document("", "MachinePool", "p", "template: {spec: {infrastructureRef: {name: p, "+ref+"}}}")
	}
	version := func(v string) *fleet.Compute { return &fleet.Compute{Karpenter: &fleet.Karpenter{Version: v}} }
	autoscaler, unread := &fleet.Compute{ClusterAutoscaler: true}, &fleet.Compute{Unread: &fleet.Unread{}}
	for name, c := range map[string]struct {
		manifests string
		want      *fleet.Compute
	}{
		"Karpenter's pool":  {pool("group: karpenter.k8s.aws"), &fleet.Compute{NodePool: &fleet.NodePool{Class: "c"}}},
		"Auto Mode's pool":  {pool("group: eks.amazonaws.com"), &fleet.Compute{NodePool: &fleet.NodePool{AutoMode: true, Class: "c"}}},
		"by its apiVersion": {pool("apiVersion: eks.amazonaws.com/v1"), &fleet.Compute{NodePool: &fleet.NodePool{AutoMode: true, Class: "c"}}},
		"a node class": {
			resource("karpenter.k8s.aws/v1", "EC2NodeClass", "name: c", "spec: {amiFamily: AL2023, amiSelectorTerms: [{alias: al2023@latest}]}"),
			&fleet.Compute{NodeClass: &fleet.NodeClass{AMIFamily: "AL2023", AMIAliases: []string{"al2023@latest"}}},
		},
		"an older one":      {resource("karpenter.k8s.aws/v1alpha1", "AWSNodeTemplate", "name: c", ""), &fleet.Compute{NodeClass: &fleet.NodeClass{Legacy: true}}},
		"Auto Mode's class": {resource("eks.amazonaws.com/v1", "NodeClass", "name: c", "spec: {role: r}"), &fleet.Compute{AutoModeClass: &fleet.AutoModeClass{Role: "r"}}},
		"a Fargate profile": {
			fleettest.Document("infrastructure", "AWSFargateProfile", "p", "roleName: r, subnetIDs: [s], selectors: [{namespace: ns, labels: {a: b}}]"),
			&fleet.Compute{Fargate: &fleet.FargateProfile{Name: "p", Role: "r", Subnets: []string{"s"}, Selectors: []fleet.FargateSelector{{Namespace: "ns", Labels: map[string]string{"a": "b"}}}}},
		},
		"one with a name": {fleettest.Document("infrastructure", "AWSFargateProfile", "p", "profileName: q"), &fleet.Compute{Fargate: &fleet.FargateProfile{Name: "q"}}},

		"Karpenter":            {deployment(karpenter, "mirror/controller:1.2.0@sha256:00"), version("1.2.0")},
		"after a sidecar":      {deployment(karpenter, "proxy:9", "karpenter/controller:1.2.0"), version("1.2.0")},
		"before a sidecar":     {deployment(karpenter, "karpenter/controller:1.2.0", "proxy:9", "karpenter/webhook:0.1"), version("1.2.0")},
		"a port is no tag":     {deployment(karpenter, "localhost:5000/karpenter"), version("")},
		"nor is a variable":    {deployment(karpenter, "karpenter:${TAG}"), version("")},
		"the autoscaler":       {deployment("name: aws-cluster-autoscaler"), autoscaler},
		"by its label":         {deployment("name: a, labels: {app.kubernetes.io/name: cluster-autoscaler}"), autoscaler},
		"by its older label":   {deployment("name: a, labels: {k8s-app: cluster-autoscaler}"), autoscaler},
		"by its image":         {deployment("name: a", "autoscaling/cluster-autoscaler:v1.33.0"), autoscaler},
		"any other Deployment": {deployment("name: web", "nginx:1"), nil},
		"no Service":           {resource("v1", "Service", "name: cluster-autoscaler, labels: {app.kubernetes.io/name: karpenter}", ""), nil},

		"a Provisioner":          {resource("karpenter.sh/v1alpha5", "Provisioner", "name: p", ""), unread},
		"Hive's pool":            {resource("hive.openshift.io/v1", "MachinePool", "name: p", "spec: {platform: {aws: {}}}"), unread},
		"on another cloud":       {resource("hypershift.openshift.io/v1beta1", "NodePool", "name: p", "spec: {platform: {type: Azure}}"), nil},
		"of no API group":        {resource("v1", "NodePool", "name: p", ""), nil},
		"OpenShift's, elsewhere": {resource("machine.openshift.io/v1beta1", "MachineSet", "name: p", ""), nil},
		"a group that is read":   {group, nil},
		"an unknown provider":    {on("kind: KarpenterMachinePool"), &fleet.Compute{Unread: &fleet.Unread{Infrastructure: "KarpenterMachinePool"}}},
		"an unknown API group":   {on("apiGroup: example.com, kind: AWSMachinePool"), &fleet.Compute{Unread: &fleet.Unread{Infrastructure: "AWSMachinePool"}}},
		"another cloud's":        {on("kind: AzureMachinePool"), nil},
		"a worker's":             {ofClass + class("MetalTemplate"), &fleet.Compute{Unread: &fleet.Unread{Infrastructure: "MetalTemplate", Worker: "a"}}},
	} {
		var got *fleet.Compute
		for _, compute := range fleettest.Inspect(t, c.manifests).Compute {
			compute.Resource, compute.Unit, compute.Cluster = nil, nil, nil
			got = &compute
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %s", name, jsonOf(got))
		}
	}
}

func TestANodeClassGivesItsARNsInAnyShape(t *testing.T) {
	const spec = "spec: {licenseConfiguration: [a, {licenseConfigurationArn: b, note: x}, '${C}'], " +
		"placement: {hostResourceGroup: {arn: d}, hostResourceGroupArn: e}, hostResourceGroupArn: f}"
	class := fleettest.Inspect(t, resource("karpenter.k8s.aws/v1", "EC2NodeClass", "name: c", spec)).Compute[0].NodeClass
	got := ""
	for _, arn := range slices.Concat(class.LicenceARNs, class.HostGroupARNs) {
		got += arn.Text
	}
	if got != "abdef" || len(class.LicenceARNs) != 2 {
		t.Errorf("got %s", got)
	}
}

func TestANodeKeepsWhatItReports(t *testing.T) {
	const rest = "spec: {unschedulable: true, taints: [{key: k, effect: NoSchedule}]}, status: {capacity: {cpu: '2'}, allocatable: {cpu: 1930m}, " +
		"conditions: [{type: Ready, status: Unknown}], nodeInfo: {kubeletVersion: v1.33.2, operatingSystem: linux, osImage: Flatcar}}"
	got := fleettest.Inspect(t, resource("v1", "Node", "name: n1, labels: {a: b}", rest)).Nodes[0]
	want := &fleet.Node{
		Name: "n1", Place: got.Place, Unused: got.Unused, Labels: map[string]string{"a": "b"}, Taints: got.Taints,
		Capacity: map[string]string{"cpu": "2"}, Allocatable: map[string]string{"cpu": "1930m"},
		KubeletVersion: "v1.33.2", OS: "linux", Image: "Flatcar", NotReady: true, Cordoned: true,
	}
	if !reflect.DeepEqual(got, want) || len(got.Taints) != 1 || got.Taints[0].Key != "k" {
		t.Errorf("got %+v", got)
	}
}

func TestAClusterConfigGivesItsCompute(t *testing.T) {
	mode := func(enabled *bool, role string, pools ...string) fleet.Eksctl {
		return fleet.Eksctl{AutoMode: &fleet.AutoMode{Enabled: enabled, NodeRole: role, NodePools: pools}}
	}
	for rest, want := range map[string]fleet.Eksctl{
		"":                                {},
		"karpenter: {version: 1.2.0}":     {Karpenter: &fleet.Karpenter{Version: "1.2.0"}},
		"autoModeConfig: {enabled: true}": mode(new(true), "", "general-purpose", "system"),
		"autoModeConfig: {enabled: true, nodePools: [], nodeRoleARN: r}": mode(new(true), "r"),
		"autoModeConfig: {nodePools: [system]}":                          mode(new(false), "", "system"),
		"autoModeConfig: {enabled: false}":                               mode(new(false), ""),
		"autoModeConfig: {enabled: '${ON}'}":                             mode(nil, ""),
		"fargateProfiles: [{name: p, podExecutionRoleARN: r, subnets: [s]}]": {
			FargateProfiles: []fleet.FargateProfile{{Name: "p", Role: "r", Subnets: []string{"s"}}},
		},
	} {
		cluster := fleettest.Inspect(t, resource("eksctl.io/v1alpha5", "ClusterConfig", "name: c, region: eu-west-1", rest)).Clusters[0]
		if !reflect.DeepEqual(*cluster.Eksctl, want) || cluster.Region.Text != "eu-west-1" {
			t.Errorf("%s: got %s", rest, jsonOf(cluster.Eksctl))
		}
	}
	for family, want := range map[string]string{"ipv6": "true", "IPv4": "false", "": "false", "${F}": "null"} {
		rest := "kubernetesNetworkConfig: {ipFamily: '" + family + "'}, nodeGroups: [{name: g, instanceType: m5.large}]"
		cluster := fleettest.Inspect(t, resource("eksctl.io/v1alpha5", "ClusterConfig", "name: c", rest)).Clusters[0]
		if jsonOf(cluster.IPv6) != want || cluster.Eksctl.Groups[0].Node.CPU.Capacity.Value != 2000 {
			t.Errorf("%q: got %s", family, jsonOf(cluster.IPv6))
		}
	}
}

package update_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/update"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

// outcomeOf gives each finding as "error FIELD: MESSAGE" or "warning FIELD: MESSAGE", on a line of its own.
func outcomeOf(base, head *fleet.Fleet) string {
	var lines []string
	for _, findings := range update.Check(base, head) {
		for _, f := range findings {
			severity := map[finding.Proof]string{finding.Proven: "error", finding.Unproven: "warning"}[f.Proof]
			lines = append(lines, fmt.Sprintf("%s %s: %s", severity, f.Field[strings.LastIndex(f.Field, ".")+1:], f.Message))
		}
	}
	return strings.Join(lines, "\n")
}

// expect wants one finding that starts with a text, in which … stands for any, or none for "".
func expect(t *testing.T, name, got, want string) {
	t.Helper()
	start, end, _ := strings.Cut(want, "…")
	if !strings.HasPrefix(got, start) || !strings.Contains(got, end) || (got == "") != (want == "") || strings.Contains(got, "\n") {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}

type change struct{ before, after, want string }

func expectEach(t *testing.T, manifests func(string) string, changes []change) {
	t.Helper()
	for _, c := range changes {
		got := outcomeOf(fleettest.Inspect(t, manifests(c.before)), fleettest.Inspect(t, manifests(c.after)))
		expect(t, c.before+" to "+c.after, got, c.want)
	}
}

func specOf(group, kind string) func(string) string {
	return func(spec string) string { return fleettest.Document(group, kind, "w, namespace: ns", spec) }
}

const m5, c5 = "instanceType: m5.large", "instanceType: c5.large"

func TestAMachineTemplateCannotChange(t *testing.T) {
	expectEach(t, specOf("infrastructure", "AWSMachineTemplate"), []change{
		{m5, c5, "error instanceType: instanceType cannot change from m5.large; give the template a new name"},
		{m5 + ", tenancy: default", c5 + ", publicIP: true", "error instanceType: instanceType, publicIP and 1 more cannot change;"},
		{m5 + ", rootVolume: {size: 20}", m5 + ", rootVolume: {size: 30}", "error size: rootVolume.size cannot change from 20"},
		{m5 + ", rootVolume: {size: 20}", "rootVolume: {size: 20.0, iops: 0}, " + m5, ""},
		{m5 + ", networkInterfaces: [a, b]", m5 + ", networkInterfaces: [b, a]", "error networkInterfaces[0]"},
		{m5, m5 + ", hostAffinity: default, ami: {}, cloudInit: {insecureSkipSecretsManager: false}, subnet: null", ""},
		{m5, m5 + ", sshKeyName: ''", "error sshKeyName"},
		{m5 + ", sshKeyName: fromASecret", m5, "error sshKeyName: sshKeyName cannot change;"},
		{m5, m5 + ", spotMarketOptions: {}", "error spotMarketOptions"},
		{m5, m5 + ", additionalSecurityGroups: []", "error additionalSecurityGroups"},
		{m5, m5 + ", likeNoOther: 1", ""},
		{m5, m5 + ", instanceMetadataOptions: {httpTokens: required}", ""},
		{m5 + ", instanceMetadataOptions: {}", m5 + ", instanceMetadataOptions: {httpTokens: optional}", ""},
		{m5 + ", instanceMetadataOptions: {}", m5 + ", instanceMetadataOptions: {httpTokens: required}", "error httpTokens"},
		{m5 + ", rootVolume: {size: 1}", m5 + ", rootVolume: {size: 20}", "warning size…the base may never have been admitted"},
	})
}

func TestAPlaceholderProvesNothing(t *testing.T) {
	expectEach(t, specOf("infrastructure", "AWSMachineTemplate"), []change{
		{m5, "instanceType: '${TYPE}'", ""},
		{"instanceType: '${TYPE}'", m5, ""},
		{m5 + ", rootVolume: {size: 20}", m5 + ", rootVolume: '${VOLUME}'", ""},
		{m5 + ", networkInterfaces: [a, b]", m5 + ", networkInterfaces: ['${ALL}']", ""},
		{m5 + ", additionalTags: {a: b}", m5 + ", additionalTags: {'${KEY}': b}", ""},
		{m5 + ", sshKeyName: '${KEY}'", c5 + ", sshKeyName: a", "error instanceType: instanceType cannot change from"},
	})
}

func TestWhatTheBaseIsDecidesTheProof(t *testing.T) {
	template := specOf("infrastructure", "AWSMachineTemplate")
	dump := strings.Replace(template(m5+", tenancy: default"), "name: w", "uid: a, name: w", 1)
	unnamed := strings.NewReplacer("name: w", "name: '${NAME}'")
	expectEach(t, func(manifests string) string { return manifests }, []change{
		{dump, template(m5), ""},
		{dump, template(c5), "error instanceType: instanceType cannot change from"},
		{unnamed.Replace(template(m5)), unnamed.Replace(template(c5)), "warning instanceType…its name is not filled in"},
		{strings.Replace(template(m5), "v1beta2", "v1beta1", 1), template(m5), ""},
		{strings.Replace(template(m5), "v1beta2", "v1beta1", 1), template(c5), "warning instanceType…is not served"},
	})
}

func TestOnlyWhatACheckedGroupOnAWSNeedsIsJudged(t *testing.T) {
	group := fleettest.Group{Machine: m5}.String()
	moved := strings.ReplaceAll(group, "demo", "other")
	azure := strings.NewReplacer("AWSMachineTemplate", "AzureMachineTemplate")
	expectEach(t, func(manifests string) string { return manifests }, []change{
		{group, moved, "error clusterName: clusterName cannot change from demo"},
		{strings.Replace(group, "v1beta2", "v1beta1", 1), moved, "error clusterName"},
		{azure.Replace(group), azure.Replace(moved), ""},
		{group, fleettest.Group{Machine: c5, Annotations: "capa-annotator.io/skip: all"}.String(), ""},
	})
}

func TestPoolsKeepSomeFields(t *testing.T) {
	const template = "amiType: CUSTOM, awsLaunchTemplate: "
	expectEach(t, specOf("infrastructure", "AWSManagedMachinePool"), []change{
		{m5, m5 + ", capacityType: spot", "error capacityType: capacityType cannot change from onDemand; add a pool with a new name"},
		{"amiType: AL2_ARM_64", "", "error amiType"},
		{"diskSize: 20", "", "error diskSize"},
		{"", "eksNodegroupName: ns_w, amiType: AL2_x86_64, labels: {a: b}", ""},
		{"", "eksNodegroupName: w", "error eksNodegroupName: eksNodegroupName cannot change from ns_w"},
		{"roleName: a", "roleName: b", "error roleName"},
		{"roleName: a", "", "warning roleName: roleName cannot be removed"},
		{"", "roleName: a", "warning roleName: CAPA has filled in roleName"},
		{"", "roleName: eks-nodegroup.cluster-api-provider-aws.sigs.k8s.io", ""},
		{"amiType: CUSTOM, " + m5, template + "{" + m5 + "}", "error awsLaunchTemplate"},
		{template + "{name: a}", template + "{name: b}", "error name: awsLaunchTemplate.name cannot change;"},
		{template + "{" + m5 + "}", template + "{" + c5 + "}", ""},
		{m5, c5, "warning instanceType: the new instanceType is admitted, and CAPA never sends it to EKS"},
		{"", "updateConfig: {maxUnavailablePercentage: 10}", "error maxUnavailablePercentage"},
		{"updateConfig: {maxUnavailable: 2}", "updateConfig: {maxUnavailablePercentage: 10}", ""},
		{m5, c5 + ", diskSize: 30", "error diskSize"},
	})
	expectEach(t, specOf("infrastructure", "AWSMachinePool"), []change{
		{"awsLaunchTemplate: {rootVolume: {size: 20}}", "awsLaunchTemplate: {rootVolume: {size: 30}}", "warning size…next version"},
		{"awsLaunchTemplate: {rootVolume: {size: 20}}", "awsLaunchTemplate: {rootVolume: {size: 30}, " + c5 + "}", ""},
		{"awsLaunchTemplate: {}", "awsLaunchTemplate: {marketType: Spot}, additionalTags: {a: b}", ""},
	})
	expectEach(t, specOf("infrastructure", "ROSAMachinePool"), []change{
		{"subnet: a", "subnet: b", "error subnet"},
		{"", "subnet: b", ""},
		{"", "additionalTags: {a: b}", "error additionalTags"},
		{"", "volumeSize: 100", "warning volumeSize…never sends it to ROSA"},
	})
}

func TestAClusterKeepsItsRegionAndNetwork(t *testing.T) {
	const nlb = "controlPlaneLoadBalancer: {loadBalancerType: nlb"
	expectEach(t, specOf("infrastructure", "AWSCluster"), []change{
		{"region: us-east-1", "region: us-west-2", "error region: region cannot change from us-east-1; undo the edit"},
		{"", nlb + ", scheme: internet-facing}, sshKeyName: a", ""},
		{"", "controlPlaneLoadBalancer: {scheme: internal}", "error scheme"},
		{"", "controlPlaneLoadBalancer: {loadBalancerType: disabled}", "error loadBalancerType"},
		{"", "controlPlaneLoadBalancer: {healthCheckProtocol: TCP}", ""},
		{nlb + "}", nlb + ", healthCheckProtocol: TCP}", "error healthCheckProtocol"},
		{"", "secondaryControlPlaneLoadBalancer: {name: b, scheme: internal}", "error scheme…must be internet-facing"},
		{"secondaryControlPlaneLoadBalancer: {name: b, scheme: internal}", "", "error secondaryControlPlaneLoadBalancer…cannot be removed"},
		{"network: {vpc: {id: a}}", "network: {vpc: {id: b}}", "error id"},
		{"", "network: {vpc: {id: b}}", "warning id"},
		{"controlPlaneEndpoint: {host: a, port: 1}", "controlPlaneEndpoint: {host: b, port: 2}", "error host"},
		{"controlPlaneEndpoint: {host: '', port: 0}", "", ""},
		{"controlPlaneEndpoint: {host: a, port: 1}", "", "warning controlPlaneEndpoint"},
	})
	expectEach(t, specOf("infrastructure", "AWSClusterTemplate"), []change{
		{"", "sshKeyName: a", "error sshKeyName…give the template a new name"},
		{"", "identityRef: {kind: AWSClusterControllerIdentity, name: default}, network: {vpc: {availabilityZoneUsageLimit: 3}}", ""},
	})
	expectEach(t, specOf("controlplane", "AWSManagedControlPlane"), []change{
		{"version: v1.33", "version: '1.32'", "error version: the version cannot fall from v1.33"},
		{"version: v1.33.2", "version: v1.33.0", ""},
		{"eksClusterName: a", "", "error eksClusterName"},
		{"eksClusterName: ns_w", "", ""},
		{"", "encryptionConfig: {provider: a}", ""},
		{"encryptionConfig: {provider: a}", "encryptionConfig: {provider: b}", "error provider"},
		{"encryptionConfig: {provider: a}", "", "error encryptionConfig"},
		{"", "network: {vpc: {ipv6: {}}}", "error ipv6"},
		{"accessConfig: {}", "accessConfig: {authenticationMode: api}", ""},
		{"accessConfig: {authenticationMode: api}", "accessConfig: {}", "error authenticationMode"},
		{"accessConfig: {authenticationMode: api}", "", "error accessConfig"},
	})
	expectEach(t, specOf("controlplane", "AWSManagedControlPlaneTemplate"), []change{
		{"region: us-east-1", "region: us-west-2", "error region…give the template a new name"},
		{"eksClusterName: a", "eksClusterName: b, sshKeyName: a", ""},
	})
}

func TestANewVersionOrBootstrapConfigCarriesAVolumeAlong(t *testing.T) {
	pool := func(size, version, command string) *fleet.Fleet {
		launch := "awsLaunchTemplate: {" + m5 + ", rootVolume: {size: " + size + "}}"
		g := fleettest.Group{Pool: "AWSMachinePool", Machine: launch, Version: version}
		g.BootstrapKind, g.Bootstrap = "KubeadmConfig", "preKubeadmCommands: ["+command+"]"
		return fleettest.Inspect(t, g.String())
	}
	before := pool("20", "v1.32.0", "a")
	expect(t, "alone", outcomeOf(before, pool("30", "v1.32.0", "a")), "warning size")
	expect(t, "with a version", outcomeOf(before, pool("30", "v1.33.0", "a")), "")
	expect(t, "with a command", outcomeOf(before, pool("30", "v1.32.0", "b")), "")
}

package judge

import (
	"fmt"
	"testing"
)

// judgeRareUpdates has, in both directions, the edits that the generator seldom or never makes.
func (m *management) judgeRareUpdates(t *testing.T) {
	const second = "spec: {secondaryControlPlaneLoadBalancer: {name: b, scheme: internal, loadBalancerType: nlb}}"
	const percentage = "spec: {updateConfig: {maxUnavailablePercentage: 10}}"
	machine := func(rest string) string { return "spec: {template: {spec: {instanceType: m5.large, " + rest + "}}}" }
	for _, c := range []struct{ kind, one, other string }{
		{"AWSCluster", "spec: {}", second},
		{"AWSCluster", "spec: {}", "spec: {controlPlaneLoadBalancer: {scheme: internal}}"},
		{"AWSCluster", "spec: {}", "spec: {}, metadata: {annotations: {cluster.x-k8s.io/managed-by: ''}}"},
		{"AWSMachineTemplate", machine(""), machine("ami: {id: ''}")},
		{"AWSMachineTemplate", machine("additionalTags: {a: b}"), machine("additionalTags: {a: b, c: ''}")},
		{"AWSMachineTemplate", machine("privateDnsName: {}"), machine("privateDnsName: {enableResourceNameDnsARecord: false}")},
		{"AWSManagedMachinePool", "spec: {}", percentage},
		{"AWSManagedMachinePool", "spec: {updateConfig: {maxUnavailable: 1}}", percentage},
		{"AWSManagedMachinePool", "spec: {}", "spec: {awsLaunchTemplate: {}}"},
		{"AWSManagedMachinePool", "spec: {}", "spec: {eksNodegroupName: default_w}"},
	} {
		objectOf := func(rest string) object {
			const format = "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: %s, %s}"
			u := inDefault(objectsIn(t, fmt.Sprintf(format, c.kind, rest))[0])
			u.SetName("w")
			return u.Object
		}
		one, other := objectOf(c.one), objectOf(c.other)
		for _, e := range []edit{{before: one, after: other}, {before: other, after: one}} {
			if reasons, claim := m.refusalsOfUpdate(t, e), claimOn(t, e); (reasons == nil) != (claim == nil) {
				t.Errorf("upstream says %v, and check %v, of\n%s", reasons, claim, streamOf(t, []object{e.before, e.after}))
			}
		}
	}
}

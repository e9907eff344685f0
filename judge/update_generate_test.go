package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// editor makes edits at random. It asks the API server what its defaults are.
type editor struct {
	generator
	server *management
}

// editOf changes one of some objects at a few places, and then once more. Half of the edits are undone, which removes fields.
func (g editor) editOf(t *testing.T, objects []object, index int, places ...string) edit {
	change := func(o object) { g.changeAt(o, pick(g.dice, places...), "template", "spec", "infrastructureRef") }
	e := edit{before: objects[index]}
	e.beside = slices.Delete(objects, index, index+1)
	for range g.IntN(4) {
		change(e.before)
	}
	e.after = runtime.DeepCopyJSON(e.before)
	switch g.IntN(8) {
	case 0:
		g.spellDefaults(t, e.after)
	case 1, 2, 3:
		g.rewrite(e.after["spec"].(object), g.schemaOf(e.after).Properties["spec"])
	default:
		change(e.after)
	}
	if g.IntN(2) == 0 {
		e.before, e.after = e.after, e.before
	}
	return e
}

func (g editor) spellDefaults(t *testing.T, o object) {
	if stored := inDefault(o); g.server.Create(t.Context(), stored, client.DryRunAll) == nil {
		o["spec"] = stored.Object["spec"]
	}
}

// otherTexts are for the fields to which the generator gives one value, or too few.
var otherTexts = map[string][]any{
	"region":  {"us-west-2"},
	"version": {"v1.31.0", "v1.32.1", "v1.33.0", "v1.34.0"},
}

// rewrite removes a field that is written, at any depth, or gives it another value.
func (g editor) rewrite(block object, s props) {
	if len(block) == 0 {
		return
	}
	name := pick(g.dice, slices.Sorted(maps.Keys(block))...)
	field, isKnown := s.Properties[name]
	below, isBlock := block[name].(object)
	switch {
	case !isKnown || name == "infrastructureRef":
	case name != "template" && name != "spec" && g.IntN(4) == 0:
		delete(block, name)
	case isBlock && field.Properties != nil:
		g.rewrite(below, field)
	case otherTexts[name] != nil:
		block[name] = pick(g.dice, otherTexts[name]...)
	default:
		block[name] = g.value(name, field)
	}
}

func (g editor) machineTemplate(t *testing.T) edit {
	const spec = "spec.template.spec"
	objects := objectsIn(t, deployment.in("v1beta2"))
	return g.editOf(t, objects, 1, spec, spec, spec, spec, spec, spec+".instanceMetadataOptions", "spec.template")
}

func (g editor) pool(t *testing.T) edit {
	chosen := pick(g.dice, managedPool, managedPool, managedPool, managedWithTemplate, managedWithTemplate, pool, rosaPool)
	places := []string{"spec"}
	if strings.Contains(chosen.spec, "awsLaunchTemplate") {
		places = append(places, "spec", "spec.awsLaunchTemplate")
	}
	return g.editOf(t, objectsIn(t, chosen.in("v1beta2")), 1, places...)
}

func (g editor) groupOrBootstrap(t *testing.T) edit {
	if g.IntN(4) == 0 {
		objects := g.bootstrapped(t)
		path := "spec"
		if strings.HasSuffix(objects[2]["kind"].(string), "Template") {
			path = "spec.template.spec"
		}
		return g.editOf(t, objects, 2, path)
	}
	chosen := pick(g.dice, deployment, machineSet, pool)
	e := g.editOf(t, objectsIn(t, chosen.in(g.apiVersion())), 0, "spec", "spec.template.spec")
	if g.IntN(3) == 0 {
		cluster := pick(g.dice, "demo", "other", "other")
		e.after = objectsIn(t, strings.ReplaceAll(chosen.in(g.apiVersion()), "demo", cluster))[0]
	}
	return e
}

const soundControlPlane = `---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: demo}
spec:
  version: v1.32.0
  machineTemplate: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: w}}}
`

// clusterKinds has, for each kind that a cluster is made of, a sound spec and the blocks below that to change.
var clusterKinds = []struct {
	group, kind, spec string
	places            []string
}{
	{"infrastructure", "AWSCluster", "{region: us-east-1}", []string{"", ".network.vpc", ".controlPlaneLoadBalancer"}},
	{"infrastructure", "AWSCluster", "{region: us-east-1, network: {vpc: {id: a}}, controlPlaneEndpoint: {host: a, port: 1}}", []string{""}},
	{
		"infrastructure", "AWSCluster",
		"{region: us-east-1, controlPlaneLoadBalancer: {loadBalancerType: nlb}, " +
			"secondaryControlPlaneLoadBalancer: {name: b, scheme: internal, loadBalancerType: nlb}}",
		[]string{".controlPlaneLoadBalancer", ".secondaryControlPlaneLoadBalancer"},
	},
	{"controlplane", "AWSManagedControlPlane", "{region: us-east-1, version: v1.32.0}", []string{"", ".network.vpc"}},
	{"controlplane", "AWSManagedControlPlane", "{network: {vpc: {ipv6: {}}}}", []string{".network.vpc"}},
	{
		"controlplane", "AWSManagedControlPlane", "{region: us-east-1, eksClusterName: a}",
		[]string{".accessConfig", ".encryptionConfig"},
	},
}

func (g editor) network(t *testing.T) edit {
	group := deployment.in("v1beta2")
	if g.IntN(10) == 0 {
		return g.editOf(t, objectsIn(t, group+soundControlPlane), 2, "spec", "spec.kubeadmConfigSpec.clusterConfiguration")
	}
	chosen := pick(g.dice, clusterKinds...)
	kind, spec, path := chosen.kind, chosen.spec, "spec"
	if g.IntN(3) == 0 {
		kind, spec, path = kind+"Template", "{template: {spec: "+spec+"}}", "spec.template.spec"
	}
	var places []string
	for _, below := range chosen.places {
		places = append(places, path+below)
	}
	const format = "---\n{apiVersion: %s.cluster.x-k8s.io/v1beta2, kind: %s, metadata: {name: demo}, spec: %s}\n"
	return g.editOf(t, objectsIn(t, group+fmt.Sprintf(format, chosen.group, kind, spec)), 2, places...)
}

package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// classVariants has, by a class's name, a text of the sound one and what it has in its place.
var classVariants = map[string][2]string{
	"sound":     {"", ""},
	"planned":   {"\nspec:\n", "\nspec:\n  kubernetesVersions: [v1.32.0, v1.32.1, v1.33.0, v1.34.0]\n"},
	"bootstrap": {"KubeadmConfigTemplate", "EKSConfigTemplate"},
	"plane":     {"KubeadmControlPlaneTemplate", "AWSManagedControlPlaneTemplate"},
	"network":   {"AWSClusterTemplate", "AWSManagedClusterTemplate"},
	"machines":  {"AWSMachineTemplate", "AWSManagedClusterTemplate"},
}

// variantTemplates let each variant be reconciled, which the Cluster webhook waits for.
const variantTemplates = `
{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate, metadata: {name: stored}, spec: {template: {}}}
---
{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlaneTemplate, metadata: {name: stored}, spec: {template: {spec: {}}}}
---
{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedClusterTemplate, metadata: {name: stored}, spec: {template: {spec: {}}}}
`

func variantNames() []string { return slices.Sorted(maps.Keys(classVariants)) }

func classVariant(t *testing.T, variant, name, version string) object {
	sound := streamOf(t, soundTopologyIn(t, version)[1:2])
	class := objectsIn(t, strings.ReplaceAll(sound, classVariants[variant][0], classVariants[variant][1]))[0]
	class["metadata"] = object{"name": name}
	return class
}

func (m *management) storeClassVariants(t *testing.T) {
	m.storeSoundClass(t)
	for _, template := range objectsIn(t, variantTemplates) {
		harness.Must(t, m.Create(t.Context(), inDefault(template)))
	}
	for _, name := range variantNames() {
		if name != "sound" {
			harness.Must(t, m.storeClass(t, inDefault(classVariant(t, name, name, "v1beta2"))))
		}
	}
}

func (g editor) topologyOrClass(t *testing.T) edit {
	sound := soundTopologyIn(t, "v1beta2")
	switch g.IntN(10) {
	case 0:
		return g.editOf(t, renamed(t, sound, "stored"), 3, "spec.template.spec", "spec.template.spec.kubeadmConfigSpec")
	case 1, 2, 3:
		variant := func() object { return classVariant(t, pick(g.dice, variantNames()...), "edited", g.apiVersion()) }
		return edit{before: variant(), after: variant(), beside: slices.Delete(renamed(t, sound, "sound"), 1, 2)}
	}
	beside := slices.Concat(sound[2:], objectsIn(t, deployment.in("v1beta2")))
	for _, name := range variantNames() {
		beside = append(beside, classVariant(t, name, name, "v1beta2"))
	}
	usual := pick(g.dice, "sound", "planned")
	return edit{before: g.cluster(t, usual), after: g.cluster(t, usual), beside: beside}
}

// renamed keeps an object that is edited apart from the one of its name that other edits need in the API server.
func renamed(t *testing.T, objects []object, name string) []object {
	return objectsIn(t, strings.ReplaceAll(streamOf(t, objects), "name: "+name+"\n", "name: edited\n"))
}

// cluster is paused, so that no controller adds to it.
func (g editor) cluster(t *testing.T, class string) object {
	if g.IntN(4) == 0 {
		class = pick(g.dice, variantNames()...)
	}
	version := g.apiVersion()
	classField := map[string]string{"v1beta1": "class: %s", "v1beta2": "classRef: {name: %s}"}[version]
	const topology = "topology: {%s, version: %s, variables: [{name: type, value: c5.large}]}"
	spec := fmt.Sprintf(topology, fmt.Sprintf(classField, class), pick(g.dice, "v1.32.0", "v1.32.0", "v1.32.1", "v1.33.0", "v1.34.0"))
	if g.IntN(4) == 0 {
		infrastructure := "infrastructureRef: {" + groupField(version, "infrastructure") + ", kind: AWSCluster, name: demo}"
		controlPlane := "controlPlaneRef: {" + groupField(version, "controlplane") + ", kind: KubeadmControlPlane, name: demo}"
		spec = pick(g.dice, infrastructure, controlPlane, infrastructure+", "+controlPlane)
	}
	annotation := pick(g.dice, "a", "a", "a", "a",
		clusterv1.ClusterTopologyUnsafeUpdateVersionAnnotation, clusterv1.ClusterTopologyUnsafeUpdateClassNameAnnotation)
	const format = "{apiVersion: cluster.x-k8s.io/%s, kind: Cluster, metadata: {name: demo, annotations: {%s: ''}}, spec: {paused: true, %s}}"
	return objectsIn(t, fmt.Sprintf(format, version, annotation, spec))[0]
}

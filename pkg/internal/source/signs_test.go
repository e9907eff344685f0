package source_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func TestSignsOfANodeGroup(t *testing.T) {
	const crd = "kind: CustomResourceDefinition\nspec:\n  group: cluster.x-k8s.io\n  names:\n    kind: MachineDeployment\n"
	for text, want := range map[string]string{
		// As a template, as a patch, and as values.
		"apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster":                "[true true true]",
		`{"apiVersion": "machine.openshift.io/v1beta1"}`:                     "[true true true]",
		"apiVersion: {{ .Values.api }}\nkind: \"MachinePool\"":               "[true true false]",
		"kind: List\nitems:\n- kind: AWSManagedMachinePool":                  "[true true false]",
		"kind: Service\n---\nkind: NodeadmConfigTemplate":                    "[true true false]",
		"target: {group: cluster.x-k8s.io, kind: Cluster}":                   "[false true false]",
		"- {op: add, path: /spec/template/spec/instanceType}":                "[false true false]",
		"# apiVersion: cluster.x-k8s.io/v1beta2":                             "[false true false]",
		crd:                                                                  "[false true false]",
		"kind: ClusterRole\nrules:\n- apiGroups: [cluster.x-k8s.io]":         "[false false false]",
		"apiVersion: operator.cluster.x-k8s.io/v1alpha2\nkind: CoreProvider": "[false false false]",
		"apiVersion: postgresql.cnpg.io/v1\nkind: Cluster":                   "[false false false]",
		"commonLabels: {cluster.x-k8s.io/v1beta1: v1beta1}":                  "[false false false]",
		`{"channel": "#a", "apiVersion": "cluster.x-k8s.io/v1beta2"}`:        "[true true true]",
		"kind: MachineConfig":                                                "[false false false]",
	} {
		data := []byte(text)
		expect(t, text, []bool{source.TextShowsGroups(data), source.PatchShowsGroups(data), source.ValuesShowGroups(data)}, want)
	}
}

func TestAFileThatParsesGoesByItsKinds(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}":                               "true",
		"{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}":   "true",
		"{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterRoleIdentity}": "false",
		"{apiVersion: addons.cluster.x-k8s.io/v1beta2, kind: ClusterResourceSet}":             "false",
		"{apiVersion: v1, kind: ConfigMap, data: {dashboard: 'kind: MachineDeployment'}}":     "false",
		"kind: MachineDeployment": "true",
	} {
		file, err := manifest.Parse("", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, text, source.FileShowsGroups(file), want)
	}
}

package judge

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// soundTopology is a Cluster, its class and the class's templates, in v1beta2.
const soundTopology = `
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: demo}
spec:
  topology:
    classRef: {name: sound}
    version: v1.32.0
    variables: [{name: type, value: c5.large}]
    workers:
      machineDeployments: [{class: w, name: a}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: sound}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterTemplate, name: stored}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: stored}
    machineInfrastructure: &machine
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: stored}
  workers:
    machineDeployments:
    - class: w
      ` + workerTemplates + `
  variables: [{name: type, required: true, schema: {openAPIV3Schema: {type: string}}}]
  patches:
  - name: type
    definitions:
    - selector:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: AWSMachineTemplate
        matchResources: {machineDeploymentClass: {names: [w]}}
      jsonPatches: [{op: add, path: /spec/template/spec/instanceType, valueFrom: {variable: type}}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSClusterTemplate
metadata: {name: stored}
spec: {template: {spec: {region: us-east-1}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: stored}
spec: {template: {spec: {kubeadmConfigSpec: {format: cloud-config}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: stored}
spec: {template: {spec: {instanceType: m5.large}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: stored}
spec: {template: {spec: {format: cloud-config}}}
`

const (
	bootstrapTemplate = "bootstrap: {templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: stored}}"
	workerTemplates   = bootstrapTemplate + "\n      infrastructure: *machine"
)

func soundTopologyIn(t *testing.T, version string) []object {
	if version == "v1beta2" {
		return objectsIn(t, soundTopology)
	}
	manifests := strings.NewReplacer(
		"apiVersion: cluster.x-k8s.io/v1beta2", "apiVersion: cluster.x-k8s.io/v1beta1",
		"classRef: {name: sound}", "class: sound",
		workerTemplates, "template: {"+bootstrapTemplate+", infrastructure: *machine}",
	).Replace(soundTopology)
	return objectsIn(t, strings.ReplaceAll(manifests, "templateRef:", "ref:"))
}

// place is a block to change, and the fields in it without which the input would hold no group on AWS.
type place struct {
	path string
	keep []string
}

var clusterPlaces = []place{
	{"spec.topology", []string{"class", "classNamespace", "classRef"}},
	{"spec.topology.controlPlane", nil},
	{"spec.topology.workers", nil},
	{"spec.topology.workers.machineDeployments.0", nil},
	{"spec.topology.workers.machineDeployments.0", nil},
	{"spec.topology.workers.machineDeployments.0", nil},
}

var classPlaces = []place{
	{"spec", []string{"infrastructure", "controlPlane"}},
	{"spec.controlPlane", []string{"ref", "templateRef", "machineInfrastructure"}},
	{"spec.workers.machineDeployments.0", []string{"template", "bootstrap", "infrastructure"}},
	{"spec.workers.machineDeployments.0", []string{"template", "bootstrap", "infrastructure"}},
	{"spec.variables.0", nil},
	{"spec.variables.0.schema.openAPIV3Schema", nil},
	{"spec.patches.0", nil},
	{"spec.patches.0.definitions.0.jsonPatches.0", nil},
}

// topology gives a Cluster, its class and the class's templates, with one of the first two changed.
func (g generator) topology(t *testing.T) []object {
	objects := soundTopologyIn(t, g.apiVersion())
	changed, places := objects[0], clusterPlaces
	if g.IntN(2) == 0 {
		changed, places = objects[1], classPlaces
	}
	for range 1 + g.IntN(2) {
		at := pick(g.dice, places...)
		g.changeAt(changed, at.path, at.keep...)
	}
	return objects
}

// storeSoundClass gives the Cluster webhook, which reads the stored class, one to read.
func (m *management) storeSoundClass(t *testing.T) {
	objects := objectsIn(t, soundTopology)
	for _, template := range objects[2:] {
		harness.Must(t, m.Create(t.Context(), inDefault(template)))
	}
	harness.Must(t, m.storeClass(t, inDefault(objects[1])))
}

func (m *management) storeClass(t *testing.T, u *unstructured.Unstructured) error {
	if err := m.Create(t.Context(), u); err != nil {
		return err
	}
	await(t, "the class", func() bool {
		var class clusterv1.ClusterClass
		harness.Must(t, m.Get(t.Context(), client.ObjectKeyFromObject(u), &class))
		return meta.FindStatusCondition(class.Status.Conditions, "VariablesReady") != nil
	})
	return nil
}

// refusalOfTopology asks about the class, then the Cluster, then the groups that its workers would give.
func (m *management) refusalOfTopology(t *testing.T, objects []object) error {
	cluster, class := inDefault(objects[0]), inDefault(objects[1])
	version := class.GroupVersionKind().Version
	if !reflect.DeepEqual(objects[1], soundTopologyIn(t, version)[1]) {
		class.SetName("")
		class.SetGenerateName("changed-")
		if err := m.storeClass(t, class); err != nil {
			return err
		}
		// Each stored class is reconciled again whenever another takes hold of their templates.
		defer func() { harness.Must(t, m.Delete(t.Context(), class)) }()
		field := map[string]string{"v1beta1": "spec.topology.class", "v1beta2": "spec.topology.classRef.name"}[version]
		harness.Must(t, unstructured.SetNestedField(cluster.Object, class.GetName(), strings.Split(field, ".")...))
	}
	if err := m.admits(t, cluster.Object); err != nil {
		return err
	}
	return m.refusal(t, groupsOfWorkers(t, cluster))
}

// groupsOfWorkers gives a sound group for each worker, with the name and the taints that the controller would copy.
func groupsOfWorkers(t *testing.T, cluster *unstructured.Unstructured) (groups []object) {
	workers, _, _ := unstructured.NestedSlice(cluster.Object, "spec", "topology", "workers", "machineDeployments")
	for _, worker := range workers {
		group := objectsIn(t, deployment.in(cluster.GroupVersionKind().Version))[0]
		group["metadata"] = object{"name": fmt.Sprintf("demo-%s-abcde", worker.(object)["name"])}
		harness.Must(t, unstructured.SetNestedField(group, worker.(object)["taints"], "spec", "template", "spec", "taints"))
		groups = append(groups, group)
	}
	return groups
}

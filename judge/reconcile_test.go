package judge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// reconcile applies the objects, and gives the reason if the webhooks or the topology controller refuse them.
func (m *management) reconcile(t *testing.T, namespace string, objects []object) error {
	m.namespace(t, namespace)
	stage := func(o object) int { return slices.Index([]any{"ClusterClass", "Cluster"}, o["kind"]) }
	refusal := errors.New("there is no Cluster")
	for _, o := range slices.SortedStableFunc(slices.Values(objects), func(a, b object) int { return stage(a) - stage(b) }) {
		u := (&unstructured.Unstructured{Object: o}).DeepCopy()
		u.SetNamespace(namespace)
		unstructured.RemoveNestedField(u.Object, "spec", "topology", "classRef", "namespace")
		if err := m.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("judge"), client.ForceOwnership); err != nil {
			return err
		}
		switch u.GetKind() {
		case "ClusterClass":
			if err := m.awaitClass(t, client.ObjectKeyFromObject(u)); err != nil {
				return err
			}
		case "Cluster":
			refusal = m.awaitTopology(t, client.ObjectKeyFromObject(u))
		}
	}
	return refusal
}

func (m *management) awaitClass(t *testing.T, key client.ObjectKey) error {
	var class clusterv1.ClusterClass
	await(t, "the class", func() bool {
		harness.Must(t, m.Get(t.Context(), key, &class))
		return len(class.Status.Conditions) > 1
	})
	if ready := meta.FindStatusCondition(class.Status.Conditions, "VariablesReady"); ready == nil || ready.Status != "True" {
		return errors.New("the class's variables are not ready")
	}
	return nil
}

func (m *management) awaitTopology(t *testing.T, key client.ObjectKey) (refusal error) {
	var cluster clusterv1.Cluster
	reason, since := "", time.Now()
	await(t, "the topology of "+key.String(), func() bool {
		harness.Must(t, m.Get(t.Context(), key, &cluster))
		state := meta.FindStatusCondition(cluster.Status.Conditions, "TopologyReconciled")
		if state == nil || state.ObservedGeneration != cluster.Generation {
			return false
		}
		if state.Reason != reason {
			reason, since = state.Reason, time.Now()
		}
		refusal = nil
		if strings.Contains(reason, "Failed") || strings.Contains(reason, "NotReconciled") {
			refusal = errors.New(state.Message)
		}
		// The controller's cache lags, so any other state counts only once it has held.
		return state.Status == "True" || time.Since(since) > 2*time.Second
	})
	if refusal != nil {
		m.pause(t, &cluster)
	}
	return refusal
}

// installPoolTemplates adds the kinds that a class needs for a pool. CAPA has none, so each wraps its pool's schema.
func (m *management) installPoolTemplates(t *testing.T) {
	holding := func(key string, held apiextensionsv1.JSONSchemaProps) apiextensionsv1.JSONSchemaProps {
		return apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{key: held}}
	}
	for _, pool := range []string{"AWSMachinePool", "AWSManagedMachinePool"} {
		kind, versions := pool+"Template", m.crds[pool].Spec.Versions
		latest := versions[len(versions)-1]
		root := holding("spec", holding("template", holding("spec", latest.Schema.OpenAPIV3Schema.Properties["spec"])))
		version := apiextensionsv1.CustomResourceDefinitionVersion{Name: latest.Name, Served: true, Storage: true}
		version.Schema = &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root}
		crd := &apiextensionsv1.CustomResourceDefinition{}
		crd.Spec.Group, crd.Spec.Scope = m.crds[pool].Spec.Group, apiextensionsv1.NamespaceScoped
		crd.Spec.Names = apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: strings.ToLower(kind) + "s"}
		crd.Spec.Versions = append(crd.Spec.Versions, version)
		crd.Name, crd.Labels = crd.Spec.Names.Plural+"."+crd.Spec.Group, m.crds[pool].Labels
		harness.Must(t, m.Create(t.Context(), crd))
		m.crds[kind] = crd
		await(t, kind, func() bool { return m.List(t.Context(), m.listOf(kind)) == nil })
	}
}

func (m *management) listOf(kind string) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(schema.GroupVersionKind{Group: m.crds[kind].Spec.Group, Version: "v1beta2", Kind: kind + "List"})
	return list
}

var generatedKinds = []string{
	"Cluster", "AWSCluster", "AWSManagedControlPlane", "MachineDeployment", "MachinePool",
	"AWSMachineTemplate", "AWSMachinePool", "AWSManagedMachinePool",
	"KubeadmConfigTemplate", "KubeadmConfig", "EKSConfigTemplate", "EKSConfig", "NodeadmConfigTemplate", "NodeadmConfig",
}

// generated gives the controller's objects as plain manifests, with no trace of the class.
func (m *management) generated(t *testing.T, namespace string) (objects []object) {
	for _, kind := range generatedKinds {
		list := m.listOf(kind)
		harness.Must(t, m.List(t.Context(), list, client.InNamespace(namespace), client.HasLabels{clusterv1.ClusterTopologyOwnedLabel}))
		for _, item := range list.Items {
			unstructured.RemoveNestedField(item.Object, "spec", "topology")
			plain := unstructured.Unstructured{Object: object{"spec": item.Object["spec"]}}
			plain.SetGroupVersionKind(item.GroupVersionKind())
			plain.SetName(item.GetName())
			plain.SetLabels(item.GetLabels())
			plain.SetAnnotations(item.GetAnnotations())
			objects = append(objects, plain.Object)
		}
	}
	return objects
}

// worker is an entry of a Cluster's machineDeployments or machinePools.
type worker struct {
	role, name string
	entry      object
}

func workersIn(objects []object) (workers []worker) {
	for _, o := range objects {
		for _, role := range []string{"machineDeployment", "machinePool"} {
			entries, _, _ := unstructured.NestedSlice(o, "spec", "topology", "workers", role+"s")
			for _, entry := range entries {
				workers = append(workers, worker{role, entry.(object)["name"].(string), entry.(object)})
			}
		}
	}
	return workers
}

func groupOf(objects []object, w worker) object {
	label := clusterv1.ClusterTopologyMachineDeploymentNameLabel
	if w.role == "machinePool" {
		label = clusterv1.ClusterTopologyMachinePoolNameLabel
	}
	for _, o := range objects {
		name, _, _ := unstructured.NestedString(o, "metadata", "labels", label)
		if strings.EqualFold(o["kind"].(string), w.role) && name == w.name {
			return o
		}
	}
	return nil
}

// awaitGroups catches a refusal that the Cluster's conditions do not show. It waits longer where that would be news.
func (m *management) awaitGroups(t *testing.T, namespace string, objects []object, expected bool) error {
	workers, since := workersIn(objects), time.Now()
	missing := -1
	await(t, "the groups", func() bool {
		generated := m.generated(t, namespace)
		missing = slices.IndexFunc(workers, func(w worker) bool { return groupOf(generated, w) == nil })
		return missing < 0 || !expected || time.Since(since) > 15*time.Second
	})
	if missing < 0 {
		return nil
	}
	m.pause(t, m.clusterIn(t, namespace))
	return fmt.Errorf("no group is generated for %s", workers[missing].name)
}

func (m *management) clusterIn(t *testing.T, namespace string) client.Object {
	clusters := m.listOf("Cluster")
	harness.Must(t, m.List(t.Context(), clusters, client.InNamespace(namespace)))
	return &clusters.Items[0]
}

// pause is for a Cluster that the controller would retry for ever.
func (m *management) pause(t *testing.T, cluster client.Object) {
	harness.Must(t, m.Patch(t.Context(), cluster, client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"paused":true}}`))))
}

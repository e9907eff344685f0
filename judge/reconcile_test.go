package judge

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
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
		must(t, m.Get(t.Context(), key, &class))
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
		must(t, m.Get(t.Context(), key, &cluster))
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
	if refusal != nil { // it would retry for ever
		must(t, m.Patch(t.Context(), &cluster, client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"paused":true}}`))))
	}
	return refusal
}

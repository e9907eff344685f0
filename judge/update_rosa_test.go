package judge

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	poolv1 "sigs.k8s.io/cluster-api-provider-aws/v2/exp/api/v1beta2"
	poolhooks "sigs.k8s.io/cluster-api-provider-aws/v2/exp/webhooks"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

var rosaPool = shape{"MachinePool", "", "ROSAMachinePool", "{nodePoolName: w, instanceType: m5.large, subnet: a, volumeSize: 100}"}

// detachROSAWebhooks lets the API server store a ROSA pool, whose webhooks the manager does not serve.
func (m *management) detachROSAWebhooks(t *testing.T) {
	for _, kind := range []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"} {
		capa := &unstructured.Unstructured{Object: object{"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind}}
		harness.Must(t, m.Get(t.Context(), client.ObjectKey{Name: "judge-0"}, capa))
		isROSAs := func(hook any) bool { return strings.Contains(hook.(object)["name"].(string), "rosamachinepool") }
		capa.Object["webhooks"] = slices.DeleteFunc(capa.Object["webhooks"].([]any), isROSAs)
		harness.Must(t, m.Update(t.Context(), capa))
	}
	await(t, "a ROSA pool to be admitted", func() bool {
		return m.Create(t.Context(), inDefault(objectsIn(t, rosaPool.in("v1beta2"))[1]), client.DryRunAll) == nil
	})
}

// refusalOfROSAUpdate calls the webhook in the API server's place. That too refuses what it cannot decode.
func refusalOfROSAUpdate(t *testing.T, stored, updated *unstructured.Unstructured) error {
	var before, after poolv1.ROSAMachinePool
	convert := runtime.DefaultUnstructuredConverter.FromUnstructured
	if err := errors.Join(convert(stored.Object, &before), convert(updated.Object, &after)); err != nil {
		return err
	}
	_, refusal := (&poolhooks.ROSAMachinePool{}).ValidateUpdate(t.Context(), &before, &after)
	return refusal
}

package judge

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var classes = flag.Int("classes", 120, "how many seeded classes to judge")

func TestSeededClassesGiveWhatTheControllerGenerates(t *testing.T) {
	m := startManagement(t)
	d := dice{rand.New(rand.NewPCG(*seed, 3))}
	reconciled := 0
	for i := range *classes {
		if m.judgeTopology(t, fmt.Sprint("seeded-", i), d.class(), true) {
			reconciled++
		}
	}
	t.Logf("the controller reconciles %d of %d", reconciled, *classes)
	if reconciled < *classes/2 || reconciled == *classes {
		t.Error("the classes are too one-sided")
	}
}

func TestCasesAndPublicClassesGiveWhatTheControllerGenerates(t *testing.T) {
	m := startManagement(t)
	paths, _ := filepath.Glob("../testdata/cases/class/*.txtar")
	public, _ := filepath.Glob("../../shared/corpus/*.yaml")
	judged, reconciled := 0, 0
	for i, path := range append(paths, public...) {
		stream := read(t, path)
		if _, file, found := strings.Cut(stream, "-- in.yaml --\n"); found {
			stream, _, _ = strings.Cut(file, "\n-- ")
		} else if strings.HasSuffix(path, ".txtar") {
			continue
		}
		// A dump has generated objects already, and a placeholder has no value to compare.
		if !strings.Contains(stream, "kind: ClusterClass") || strings.Contains(path, "live-") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			judged++
			if m.judgeTopology(t, fmt.Sprint("case-", i), withValues(stream), false) {
				reconciled++
			}
		})
	}
	if t.Logf("the controller reconciles %d of %d", reconciled, judged); reconciled < 7 {
		t.Error("too few to show anything")
	}
}

var clusterctlVariable = regexp.MustCompile(`\$\{(\w+)(?::?[=-]([^}]*))?\}`)

func withValues(stream string) string {
	return clusterctlVariable.ReplaceAllStringFunc(stream, func(variable string) string {
		match := clusterctlVariable.FindStringSubmatch(variable)
		for suffix, value := range map[string]string{"COUNT": "1", "_TYPE": "m5.large", "VERSION": "v1.33.2", "REGION": "us-east-1"} {
			if strings.HasSuffix(match[1], suffix) {
				return value
			}
		}
		if match[2] != "" {
			return match[2]
		}
		return "a"
	})
}

// judgeTopology reports whether the controller reconciles the stream's Cluster.
func (m *management) judgeTopology(t *testing.T, namespace, stream string, mustAgreeOnRefusal bool) bool {
	objects := m.ours(t, stream)
	findings := check(t, stream)
	fails, claim := verdict(findings)
	refusal := m.reconcile(t, namespace, objects)
	if refusal == nil {
		refusal = missingGroup(objects, m.generated(t, namespace))
	}
	if refusal != nil {
		if t.Logf("refused (check fails: %v): %.300v", fails, refusal); !fails && mustAgreeOnRefusal {
			t.Errorf("check passes:\n%s", stream)
		}
		return false
	}
	// The function cannot annotate a group whose type depends on a generated name, and says so.
	if claim != nil && claim.Code == "placeholder" {
		return true
	}
	// A class's machine template is refused only when a machine is made from it.
	generated := m.generated(t, namespace)
	if claim != nil && m.refusal(t, generated) == nil {
		t.Errorf("the controller reconciles what check fails with %v:\n%s", *claim, stream)
	}

	annotated := m.ours(t, pipe(t, streamOf(t, objects)))
	warned := slices.ContainsFunc(findings, func(f finding) bool { return f.Code == "edit-rolls-nodes" })
	if refusal := m.reconcile(t, namespace, annotated); refusal != nil {
		if !warned {
			t.Errorf("refused once annotated: %v", refusal)
		}
		return true
	}
	after := m.generated(t, namespace)
	if rolled := !reflect.DeepEqual(machineSpecs(generated), machineSpecs(after)); rolled != warned {
		t.Errorf("nodes are replaced: %v; check says so: %v\n%s", rolled, warned, stream)
	} else if !rolled {
		compareWorkers(t, stream, annotated, after, m.ours(t, pipe(t, streamOf(t, generated))))
	}
	return true
}

// compareWorkers holds what we wrote on each worker against what arrived on its group,
// and against what the function makes of the controller's own templates.
func compareWorkers(t *testing.T, stream string, annotated, arrived, truth []object) {
	for _, cluster := range annotated {
		for _, worker := range workersOf(cluster) {
			name := worker.(object)["name"].(string)
			predicted := capacityOf(worker.(object))
			if got := capacityOf(groupOf(arrived, name)); !maps.Equal(got, predicted) {
				t.Errorf("%s was given %v, and has %v", name, predicted, got)
			}
			actual := capacityOf(groupOf(truth, name))
			for key, value := range predicted {
				missing := slices.DeleteFunc(strings.Split(value, ","), func(entry string) bool {
					isClusters := strings.HasPrefix(entry, "topology.kubernetes.io/region=")
					return isClusters || slices.Contains(strings.Split(actual[key], ","), entry)
				})
				if len(missing) > 0 {
					t.Errorf("%s: %s is %s, and by the generated templates %s\n%s", name, key, value, actual[key], stream)
				}
			}
			if len(predicted) < len(actual) && !strings.Contains(stream, ".name") && !strings.Contains(stream, `"name"`) {
				t.Errorf("%s: nothing is unknown, yet %v lacks some of %v\n%s", name, predicted, actual, stream)
			}
		}
	}
}

func capacityOf(o object) map[string]string {
	annotations, _, _ := unstructured.NestedStringMap(o, "metadata", "annotations")
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !strings.HasPrefix(key, "capacity.") })
	return annotations
}

func groupOf(objects []object, worker string) object {
	for _, o := range objects {
		name, _, _ := unstructured.NestedString(o, "metadata", "labels", "topology.cluster.x-k8s.io/deployment-name")
		if o["kind"] == "MachineDeployment" && name == worker {
			return o
		}
	}
	return nil
}

// machineSpecs has what replaces a group's machines when it changes.
func machineSpecs(objects []object) (specs []any) {
	for _, o := range objects {
		if o["kind"] == "MachineDeployment" {
			spec, _, _ := unstructured.NestedMap(o, "spec", "template", "spec")
			specs = append(specs, spec)
		}
	}
	return specs
}

// generated gives the workers' objects, as plain manifests.
func (m *management) generated(t *testing.T, namespace string) (objects []object) {
	for _, kind := range []string{"MachineDeployment", "AWSMachineTemplate", "KubeadmConfigTemplate", "EKSConfigTemplate"} {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(schema.GroupVersionKind{Group: m.crds[kind].Spec.Group, Version: "v1beta2", Kind: kind + "List"})
		must(t, m.List(t.Context(), list, client.InNamespace(namespace), client.HasLabels{"topology.cluster.x-k8s.io/deployment-name"}))
		for _, item := range list.Items {
			metadata := object{"name": item.GetName(), "labels": item.Object["metadata"].(object)["labels"]}
			if annotations := item.Object["metadata"].(object)["annotations"]; annotations != nil {
				metadata["annotations"] = annotations
			}
			objects = append(objects, object{"apiVersion": item.GetAPIVersion(), "kind": kind, "metadata": metadata, "spec": item.Object["spec"]})
		}
	}
	return objects
}

func workersOf(cluster object) []any {
	workers, _, _ := unstructured.NestedSlice(cluster, "spec", "topology", "workers", "machineDeployments")
	return workers
}

// missingGroup catches a refusal that the Cluster's conditions do not show.
func missingGroup(objects, generated []object) error {
	for _, o := range objects {
		for _, worker := range workersOf(o) {
			if name := worker.(object)["name"].(string); groupOf(generated, name) == nil {
				return fmt.Errorf("no group is generated for %s", name)
			}
		}
	}
	return nil
}

package judge

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

var classes = flag.Int("classes", 120, "how many seeded classes to judge")

// tally counts what became of the classes and of their workers.
type tally struct {
	sync.Mutex
	counts map[string]int
}

func (c *tally) add(outcome string) {
	c.Lock()
	defer c.Unlock()
	c.counts[outcome]++
}

// judgeClasses judges each stream in a namespace of its own, several at once.
func judgeClasses(t *testing.T, streams map[string]string) map[string]int {
	m := startManagement(t)
	m.installPoolTemplates(t)
	outcomes := &tally{counts: map[string]int{}}
	t.Run("class", func(t *testing.T) {
		for i, name := range slices.Sorted(maps.Keys(streams)) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				trial := classTrial{m, t, outcomes, name, fmt.Sprint("class-", i), streams[name]}
				trial.run()
			})
		}
	})
	t.Logf("of %d classes: %v", len(streams), outcomes.counts)
	return outcomes.counts
}

func TestSeededClassesGiveWhatTheControllerGenerates(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(*seed, 3))}
	streams := map[string]string{}
	for i := range *classes {
		streams[fmt.Sprintf("%03d", i)] = d.class()
	}
	counts := judgeClasses(t, streams)
	if counts["reconciled"] < *classes/2 || counts["refused"] == 0 || counts["machinePools equal"] == 0 {
		t.Error("the classes are too one-sided")
	}
}

// refusalsUnseen names each class that upstream refuses and check passes, with the reason.
var refusalsUnseen = map[string]string{
	"a-webhook-fills-the-variable.txtar": "it is part of a class, whose other blocks an overlay may add",
	"capa-eks-clusterclass.yaml":         "it has no Cluster",
	"turtles-rke2-class.yaml":            "RKE2's CRDs are not installed",
}

func TestCasesAndPublicClassesGiveWhatTheControllerGenerates(t *testing.T) {
	streams := map[string]string{}
	cases, _ := filepath.Glob("../testdata/cases/class/*.txtar")
	for _, path := range cases {
		_, file, _ := strings.Cut(read(t, path), "-- in.yaml --\n")
		// A dump of a live cluster holds what the controller would have to generate.
		if name := filepath.Base(path); !strings.HasPrefix(name, "live-") {
			stream, _, _ := strings.Cut(file, "\n-- ")
			streams[name] = withValues(stream)
		}
	}
	public, _ := filepath.Glob("../../shared/corpus/*class.yaml")
	for _, path := range public {
		stream := read(t, path)
		if start, apart := strings.CutSuffix(path, "-class.yaml"); apart {
			stream += "\n---\n" + read(t, start+"-cluster.yaml")
		}
		streams[filepath.Base(path)] = withValues(stream)
	}
	if counts := judgeClasses(t, streams); counts["reconciled"] < 7 {
		t.Error("too few to show anything")
	}
}

var clusterctlVariable = regexp.MustCompile(`\$\{(\w+)(?::?[=-]([^}]*))?\}`)

func withValues(stream string) string {
	values := map[string]string{"COUNT": "1", "_TYPE": "m5.large", "VERSION": "v1.33.2", "REGION": "us-east-1"}
	return clusterctlVariable.ReplaceAllStringFunc(stream, func(variable string) string {
		match := clusterctlVariable.FindStringSubmatch(variable)
		for suffix, value := range values {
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

// classTrial holds one class and its Cluster against the controller.
type classTrial struct {
	*management
	t                       *testing.T
	outcomes                *tally
	name, namespace, stream string
}

func (c classTrial) run() {
	t := c.t
	objects := c.ours(t, c.stream)
	findings := check(t, c.stream)
	fails, claim := verdict(findings)
	refusal := c.reconcile(t, c.namespace, objects)
	if refusal == nil {
		refusal = c.awaitGroups(t, c.namespace, objects, !fails)
	}
	if _, known := refusalsUnseen[c.name]; known != (refusal != nil && !fails) {
		t.Errorf("upstream says %v; check fails: %v; listed as unseen: %v\n%s", refusal, fails, known, c.stream)
	}
	if refusal != nil {
		t.Logf("refused: %.300v", refusal)
		c.outcomes.add("refused")
		return
	}
	c.outcomes.add("reconciled")
	generated := c.generated(t, c.namespace)
	c.compareVerdicts(generated, fails, claim)

	annotated := c.annotated(streamOf(t, objects))
	truth := c.annotated(streamOf(t, generated))
	for _, w := range workersIn(annotated) {
		c.compareWorker(w, groupOf(truth, w))
	}
	warned := slices.ContainsFunc(findings, func(f finding) bool { return f.Code == "edit-rolls-nodes" })
	c.applyAnnotated(annotated, generated, warned)
}

// annotated goes on past a worker whose type is unknown, so that the others are compared.
func (c classTrial) annotated(stream string) []object {
	const lenient = `apiVersion: capa-annotator.io/v1
kind: CapacityAnnotator
metadata: {name: judge}
spec: {severity: {placeholder: warning}}
`
	config := filepath.Join(c.t.TempDir(), "config.yaml")
	harness.Must(c.t, os.WriteFile(config, []byte(lenient), 0o600))
	objects := c.ours(c.t, pipe(c.t, stream, "annotate", "--config", config))
	if len(objects) == 0 {
		c.t.Fatalf("annotate fails, and check says %v\n%s", check(c.t, stream), stream)
	}
	return objects
}

// compareVerdicts is for a class that reconciles. Its machine template is refused only when a machine is made from it.
func (c classTrial) compareVerdicts(generated []object, fails bool, claim *finding) {
	templates := slices.DeleteFunc(slices.Clone(generated), func(o object) bool { return o["kind"] != "AWSMachineTemplate" })
	switch refusal := c.refusal(c.t, templates); {
	case refusal != nil && !fails:
		c.t.Errorf("check passes, and each machine is refused: %v\n%s", refusal, c.stream)
	case refusal == nil && claim != nil && claim.Code != "placeholder": // which says that a type is unknown, and not refused
		c.t.Errorf("the controller reconciles what check fails with %v:\n%s", *claim, c.stream)
	}
}

// compareWorker holds what we wrote on a worker against what we make of the controller's own objects.
// They must be equal. What depends on the group's generated name or the Cluster's uid may be missing,
// until we are told those.
func (c classTrial) compareWorker(w worker, group object) {
	predicted, actual := entriesOf(w.entry), entriesOf(group)
	if slices.Equal(predicted, actual) {
		outcome := " equal"
		if len(actual) == 0 {
			outcome = " unannotated on both sides"
		}
		c.outcomes.add(w.role + "s" + outcome)
		return
	}
	c.outcomes.add(w.role + "s that need their generated name")
	if slices.ContainsFunc(predicted, func(entry string) bool { return !slices.Contains(actual, entry) }) {
		c.t.Errorf("%s is given %v, and by the generated objects %v\n%s", w.name, predicted, actual, c.stream)
	}
	name, _, _ := unstructured.NestedString(group, "metadata", "name")
	const telling = `{{ with .builtin.%s }}{{ $_ := set . "name" %q }}{{ end }}{{ $_ := set .builtin.cluster "uid" %q }}`
	told := c.ours(c.t, c.stream)
	for _, o := range told {
		prefixTemplates(o, fmt.Sprintf(telling, w.role, name, c.clusterIn(c.t, c.namespace).GetUID()))
	}
	workers := workersIn(c.annotated(streamOf(c.t, told)))
	again := workers[slices.IndexFunc(workers, func(other worker) bool { return other.role == w.role && other.name == w.name })]
	if predicted := entriesOf(again.entry); !slices.Equal(predicted, actual) {
		c.t.Errorf("%s is given only %v of %v\n%s", w.name, predicted, actual, c.stream)
	}
}

// prefixTemplates puts some actions before each valueFrom.template below a value.
func prefixTemplates(value any, actions string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			prefixTemplates(item, actions)
		}
	case object:
		if template, found, _ := unstructured.NestedString(value, "valueFrom", "template"); found {
			value["valueFrom"] = object{"template": actions + template}
		}
		prefixTemplates(slices.Collect(maps.Values(value)), actions)
	}
}

// applyAnnotated requires that the annotations arrive, and replace no node unless check has warned of that.
func (c classTrial) applyAnnotated(annotated, before []object, warned bool) {
	refusal := c.reconcile(c.t, c.namespace, annotated)
	if refusal != nil {
		c.outcomes.add("refused once annotated")
		if !warned {
			c.t.Errorf("refused once annotated: %v\n%s", refusal, c.stream)
		}
		return
	}
	var after []object
	await(c.t, "the annotations to arrive", func() bool {
		after = c.generated(c.t, c.namespace)
		lags := func(w worker) bool { return !slices.Equal(entriesOf(w.entry), entriesOf(groupOf(after, w))) }
		return !slices.ContainsFunc(workersIn(annotated), lags)
	})
	if rolled := !reflect.DeepEqual(machineSpecs(before), machineSpecs(after)); rolled != warned {
		c.t.Errorf("nodes are replaced: %v; check says so: %v\n%s", rolled, warned, c.stream)
	}
}

// entriesOf gives each figure, label and taint in an object's capacity annotations.
func entriesOf(o object) (entries []string) {
	annotations, _, _ := unstructured.NestedStringMap(o, "metadata", "annotations")
	for key, value := range annotations {
		if strings.HasPrefix(key, "capacity.") || strings.HasPrefix(key, "machine.openshift.io/") {
			for entry := range strings.SplitSeq(value, ",") {
				entries = append(entries, key+": "+entry)
			}
		}
	}
	slices.Sort(entries)
	return entries
}

// machineSpecs has what replaces a group's machines when it changes. A pool's objects are changed in place.
func machineSpecs(objects []object) (specs []any) {
	for _, o := range objects {
		switch o["kind"] {
		case "MachineDeployment", "MachinePool":
			spec, _, _ := unstructured.NestedMap(o, "spec", "template", "spec")
			specs = append(specs, spec)
		case "AWSMachinePool", "AWSManagedMachinePool", "KubeadmConfig":
			specs = append(specs, o["spec"])
		}
	}
	return specs
}

package judge

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

var (
	groups = flag.Int("groups", 3000, "how many seeded groups to judge")
	seed   = flag.Uint64("seed", 1, "the seed of the generators")
)

// launchCodes are those of faults that show only after admission. CAPA's controllers judge those.
var launchCodes = append([]string{
	"launch-refused", "image-unavailable", "image-bootstrap-mismatch", "ami-architecture-mismatch", "efa-unsupported",
	"instance-type-missing", "instance-type-invalid", "market-unsupported", "spot-on-host", "placement-group-invalid",
	"region-unknown", "zone-outside-region", "ipv6-subnet-invalid", "zone-subnet-mismatch",
}, bootCodes...)

// verdict says whether check fails, and gives an error that claims a refusal by admission.
func verdict(findings []finding) (fails bool, claim *finding) {
	for _, f := range findings {
		fails = fails || f.Severity == "error"
		if f.Severity == "error" && !slices.Contains(launchCodes, f.Code) {
			claim = &f
		}
	}
	return fails, claim
}

// subject is one sort of seeded group: what is changed in it, and how upstream is asked.
type subject struct {
	name string
	// percent is how many there are, for each hundred of the flag groups.
	percent  int
	generate func(generator, *testing.T) []object
	refusal  func(*management, *testing.T, []object) error
}

var subjects = []subject{
	{"topology", 15, generator.topology, (*management).refusalOfTopology},
	{"group", 50, generator.group, (*management).refusal},
	{"bootstrap", 20, generator.bootstrapped, (*management).refusalOfLast},
	{"cluster", 15, generator.clustered, (*management).refusalOfCluster},
	{"launch", 15, generator.launching, (*management).refusal},
}

func TestCheckAgreesWithAdmissionOnSeededGroups(t *testing.T) {
	m := startManagement(t)
	m.storeSoundClass(t)
	launcher := buildLauncher(t)
	for i, s := range subjects {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			g := generator{dice{rand.New(rand.NewPCG(*seed, uint64(100+i)))}, m.crds}
			later := &launches{management: m, try: startLauncher(t, launcher), asked: map[string]*request{}}
			m.judgeSeeded(t, s, g, later)
			later.compareNodes(t)
			t.Logf("of those that upstream admits:\n%v", &later.tally)
		})
	}
}

func (m *management) judgeSeeded(t *testing.T, s subject, g generator, later *launches) {
	seeded := *groups * s.percent / 100
	refused, missed := 0, 0
	misses := map[string]int{}
	for range seeded {
		objects := s.generate(g, t)
		manifests := streamOf(t, objects)
		refusal := s.refusal(m, t, objects)
		findings := check(t, manifests)
		fails, _ := verdict(findings)
		findings = slices.DeleteFunc(findings, isOfApplyingAPatch)
		_, claim := verdict(findings)
		switch {
		case refusal == nil && claim != nil:
			t.Errorf("upstream admits what check fails with %v:\n%s", *claim, manifests)
		case refusal == nil && s.name == "topology":
			later.judgeWorkers(t, findings)
		case refusal == nil:
			later.judge(t, objects, findings)
		case refusal != nil && !fails:
			missed++
			for _, reason := range reasonsOf(refusal) {
				name := knownMiss(reason, manifests)
				if name == "" {
					t.Errorf("check passes what upstream refuses with %s:\n%s", reason, manifests)
				}
				misses[name]++
			}
		}
		if refusal != nil {
			refused++
		}
	}
	t.Logf("of %d groups upstream refuses %d, and check passes %d of those: %v", seeded, refused, missed, misses)
	if s.name == "launch" { // its faults show after admission
		refused = seeded - len(later.asked)
	}
	if refused < seeded/4 || refused > seeded*3/4 {
		t.Error("the groups are too one-sided")
	}
}

// isOfApplyingAPatch picks what fails after admission, in the topology controller, which is the judge of other tests.
func isOfApplyingAPatch(f finding) bool {
	return f.Code == "patch-failed" || f.Code == "variable-missing" && strings.HasPrefix(f.Field, "spec.patches")
}

// ours keeps the objects whose kinds have a CRD here, and that no template tool has yet to fill in.
func (m *management) ours(t *testing.T, stream string) []object {
	return slices.DeleteFunc(objectsIn(t, stream), func(o object) bool {
		kind, _ := o["kind"].(string)
		apiVersion, _ := o["apiVersion"].(string)
		return m.crds[kind] == nil || !strings.Contains(apiVersion, "cluster.x-k8s.io/") || strings.HasPrefix(kind, "ROSA") || strings.HasPrefix(apiVersion, "addons.")
	})
}

func TestEveryExampleRecipeAndFixIsAdmitted(t *testing.T) {
	m := startManagement(t)
	// One fix has an external patch. Nothing is stored here, so no extension is called.
	harness.Must(t, feature.MutableGates.Set("RuntimeSDK=true"))
	t.Cleanup(func() { harness.Must(t, feature.MutableGates.Set("RuntimeSDK=false")) })
	streams := map[string]string{"the example": pipe(t, succeed(t, "..", "go", "tool", "kustomize", "build",
		"--enable-alpha-plugins", "kustomization-example"))}
	for _, pattern := range []string{
		"../kustomization-example/base/*.yaml", "../docs/hosts/*/*.yaml", "../docs/examples/*.yaml",
		"../testdata/findings/*/passing.yaml", "../hack/bench/cluster.yaml",
	} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			streams[path] = strings.NewReplacer("NAME", "a", "TYPE1", "m5.large", "TYPE2", "m5.large").Replace(read(t, path))
		}
	}
	judged := 0
	for name, stream := range streams {
		objects := m.ours(t, stream)
		judged += len(objects)
		if err := m.refusal(t, objects); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if t.Logf("%d resources", judged); judged < 100 {
		t.Error("too few to show anything")
	}
}

func TestUpstreamRefusesWhatCheckFailsInPublicManifests(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/corpus/*.yaml")
	if paths == nil {
		t.Skip("no corpus beside the repository")
	}
	m := startManagement(t)
	for _, path := range paths {
		stream := read(t, path)
		if _, claim := verdict(check(t, stream)); claim != nil {
			filled := regexp.MustCompile(`\$\{\w*COUNT.*?\}`).ReplaceAllString(stream, "1")
			filled = regexp.MustCompile(`\$\{.*?\}`).ReplaceAllString(filled, "a")
			refusals := ""
			for _, o := range m.ours(t, filled) {
				refusals += fmt.Sprintln(m.admits(t, o))
			}
			if !strings.Contains(refusals, claim.Field) {
				t.Errorf("%s: check says %v, and upstream:\n%s", path, *claim, refusals)
			}
		}
	}
}

func TestAManagedGroupHasTheNameThatCAPAGivesIt(t *testing.T) {
	m := startManagement(t)
	for _, name := range []string{"a.b", strings.Repeat("a", 55), strings.Repeat("a", 56)} {
		manifests := shape{"MachinePool", "", "AWSManagedMachinePool", "{}"}.in("v1beta2")
		manifests = strings.NewReplacer("{name: w}", "{namespace: default, name: "+name+"}", "name: w}", "name: "+name+"}").Replace(manifests)
		pool := &unstructured.Unstructured{Object: objectsIn(t, manifests)[1]}
		harness.Must(t, m.Create(t.Context(), pool, client.DryRunAll))
		given, _, _ := unstructured.NestedString(pool.Object, "spec", "eksNodegroupName")
		if annotated := pipe(t, manifests); !strings.Contains(annotated, "eks.amazonaws.com/nodegroup="+given+",") {
			t.Errorf("CAPA calls it %s:\n%s", given, annotated)
		}
	}
}

package judge

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

var updates = flag.Int("updates", 600, "how many seeded updates to judge")

// edit is one object before and after. Beside it stand those that make it a part of a node group.
type edit struct {
	before, after object
	beside        []object
}

// editSubject is one sort of seeded edit, with its share of them all.
type editSubject struct {
	name     string
	percent  int
	generate func(editor, *testing.T) edit
}

var editSubjects = []editSubject{
	{"template", 20, editor.machineTemplate},
	{"pool", 25, editor.pool},
	{"group", 10, editor.groupOrBootstrap},
	{"cluster", 30, editor.network},
	{"topology", 15, editor.topologyOrClass},
}

// knownUpdateMisses names each refusal of an update that check --base is known to pass, as docs/check.md does.
var knownUpdateMisses = []miss{
	// It warns of these.
	{name: "filled in by CAPA", reason: `^AWSManagedMachinePool: spec\.roleName: Invalid value: ""`},
	{name: "filled in by CAPA", reason: `^AWSCluster: spec\.(network\.vpc\.id: Invalid value: ""|controlPlaneEndpoint)`},
	{name: "filled in by CAPA", reason: `^AWSManagedControlPlane: spec\.network\.vpc\.enableIPv6: Invalid value: false`},

	// It has no rule for these.
	{name: "kubeadm's control plane", reason: `^KubeadmControlPlane: spec\.kubeadmConfigSpec`},
	{name: "kubeadm's control plane", reason: `^KubeadmControlPlaneTemplate: spec\.template\.spec`},
	{name: "filled in only on creation", reason: `^AWS(Cluster|Managed|MachinePool)\w*: \S+: Required value$`},
	{name: "emptied block", reason: `in body must be of type object: "null"$`},
	{name: "bastion's default", reason: `: spec\.bastion\.allowedCIDRBlocks: Forbidden`},
}

func TestCheckAgreesWithAdmissionOnSeededUpdates(t *testing.T) {
	m := startManagement(t)
	m.storeClassVariants(t)
	m.detachROSAWebhooks(t)
	t.Run("rare", m.judgeRareUpdates)
	for i, s := range editSubjects {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			g := generator{dice{rand.New(rand.NewPCG(*seed, uint64(200+i)))}, m.crds}
			m.judgeUpdates(t, s, editor{g, m})
		})
	}
}

func (m *management) judgeUpdates(t *testing.T, s editSubject, g editor) {
	seeded := *updates * s.percent / 100
	refused, missed := 0, 0
	misses := map[string]int{}
	for range seeded {
		e := s.generate(g, t)
		// What could not be created either is the other judge's matter.
		for !m.isCreatable(t, e.before) || !m.isCreatable(t, e.after) {
			e = s.generate(g, t)
		}
		reasons := m.refusalsOfUpdate(t, e)
		claim := claimOn(t, e)
		shown := streamOf(t, []object{e.before, e.after})
		switch {
		case reasons == nil && claim != nil:
			t.Errorf("upstream admits the edit that check fails with %v:\n%s", *claim, shown)
		case reasons != nil && claim == nil:
			missed++
			for _, reason := range reasons {
				name := nameAmong(knownUpdateMisses, reason, shown)
				if name == "" {
					t.Errorf("check passes the edit that upstream refuses with %.300s:\n%s", reason, shown)
				}
				misses[name]++
			}
		}
		if reasons != nil {
			refused++
		}
	}
	t.Logf("of %d updates upstream refuses %d, and check passes %d of those: %v", seeded, refused, missed, misses)
	if refused < seeded/20 || refused > seeded*4/5 {
		t.Error("the updates are too one-sided")
	}
}

// applyAsFlux applies on the server's side, and leaves the result in the object.
func (m *management) applyAsFlux(t *testing.T, u *unstructured.Unstructured, options ...client.ApplyOption) error {
	options = append(options, client.FieldOwner("judge"), client.ForceOwnership)
	return m.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(u), options...)
}

func (m *management) isCreatable(t *testing.T, o object) bool {
	u := inDefault(o)
	err := m.applyAsFlux(t, u, client.DryRunAll)
	if err != nil && strings.Contains(err.Error(), "failed calling webhook") {
		t.Fatal(err)
	}
	return err == nil && (u.GetKind() != "ROSAMachinePool" || refusalOfROSAUpdate(t, u, u) == nil)
}

// refusalsOfUpdate stores the old object, and applies the new one over it.
func (m *management) refusalsOfUpdate(t *testing.T, e edit) []string {
	stored, updated := inDefault(e.before), inDefault(e.after)
	harness.Must(t, m.applyAsFlux(t, stored))
	refusal := m.applyAsFlux(t, updated, client.DryRunAll)
	if refusal == nil && stored.GetKind() == "ROSAMachinePool" {
		refusal = refusalOfROSAUpdate(t, stored, updated)
	}
	harness.Must(t, m.Delete(t.Context(), stored))
	if refusal == nil {
		return nil
	}
	// No control plane runs here, so this ends each upgrade that has passed all the rules on versions.
	isOfState := func(reason string) bool { return strings.Contains(reason, "version cannot be changed: ") }
	if reasons := slices.DeleteFunc(reasonsOf(refusal), isOfState); len(reasons) > 0 {
		return reasons
	}
	return nil
}

// claimOn gives the error with which check --base says that the edit is refused, or nil.
func claimOn(t *testing.T, e edit) *finding {
	manifests := func(edited object) string {
		var all []object
		for _, o := range append([]object{edited}, e.beside...) {
			all = append(all, inDefault(o).Object)
		}
		return streamOf(t, all)
	}
	base := filepath.Join(t.TempDir(), "base.yaml")
	harness.Must(t, os.WriteFile(base, []byte(manifests(e.before)), 0o644))
	output := pipe(t, manifests(e.after), "check", "-o", "json", "--base", base)
	if output == "" {
		t.Fatalf("check cannot read\n%s", manifests(e.before))
	}
	for _, f := range decode[struct{ Findings []finding }](t, output).Findings {
		if f.Code == "edit-refused" && f.Severity == "error" {
			return &f
		}
	}
	return nil
}

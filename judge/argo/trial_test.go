package argo

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// trial is one seed's repository on disk.
type trial struct {
	*testing.T
	*generator
	argo     *argoCD
	product  harness.Product
	checkout checkout
	counts   *harness.Tally[string]
}

func (t *trial) judge() {
	t.checkout.replace(t.T, t.files)
	drawn := t.deploy("1-drawn")
	t.expectNoOtherRefusal(drawn)
	t.expectRead(drawn)
	t.annotate("first", drawn, drawn)
	if t.Failed() {
		return
	}

	// The edit is made twice, since the repository that was never annotated shows what the user means to deploy.
	edit, annotated := t.edit(drawn), t.checkout.read(t.T)
	t.checkout.replace(t.T, edit(t.files))
	meant := t.deploy("3-drawn-and-edited")
	t.expectNoOtherRefusal(meant)
	t.checkout.replace(t.T, edit(annotated))
	edited := t.deploy("4-annotated-and-edited")
	t.expectSameApplications("after the edit", meant, edited)
	if len(leftovers(meant, edited)) > 0 {
		t.counts.Add("after the edit, " + leftoverPool)
	}
	t.annotate("second", meant, edited)
}

// annotate runs -w on the checkout, which deploys before, and would deploy meant had it never been annotated.
func (t *trial) annotate(round string, meant, before deployment) {
	unwritten := t.checkout.read(t.T)
	said := t.run("annotate", "-w").Stderr
	written := t.checkout.read(t.T)
	after := t.deploy(map[string]string{"first": "2-annotated", "second": "5-annotated-again"}[round])
	right := t.piped(meant)

	when := "after the " + round + " -w"
	t.expectSameApplications(when, meant, after)
	keepers := t.dropLeftoverPools(meant, before, after)
	t.expectSameResources(when, meant, after)
	t.expectNoNewWrongFigure(when, right, before, after)
	t.expectComments(when, unwritten, written)
	t.expectTrueVerdict(when, right, after, keepers)
	t.run("annotate", "-w")
	t.expectSameFiles(when, written, t.checkout.read(t.T))
	if t.Failed() {
		t.Logf("the %s -w said:\n%s", round, said)
	}
}

func (t *trial) run(args ...string) harness.Answer {
	return t.product.Run(t.T, t.checkout.folder, "", append(args, "--enable-helm", ".")...)
}

func (t *trial) deploy(step string) deployment {
	if *keep != "" {
		t.checkout.read(t.T).writeTo(t.T, filepath.Join(*keep, filepath.Base(t.Name()), step))
	}
	return t.argo.deploy(t.T, t.checkout)
}

// piped gives each build with its right figures. In a pipe, the product needs to know nothing of Argo CD.
func (t *trial) piped(d deployment) deployment {
	right := deployment{built: map[string]build{}, refused: d.refused}
	for name, b := range d.built {
		if len(b.groups()) == 0 {
			continue
		}
		answer := t.product.Run(t.T, t.TempDir(), streamOf(b.objects()))
		if !answer.Passed {
			t.Fatalf("%s cannot be piped: %s", name, answer.Stderr)
		}
		right.built[name] = asApplied(objectsIn(answer.Stdout), "")
		for _, group := range right.built[name].groups() {
			cpu, memory := capacityOf(group.instanceType)
			if figures := group.figures(); figures[capacityPrefix+"cpu"] != cpu || figures[capacityPrefix+"memory"] != memory {
				t.Fatalf("%s is a %s, and the pipe gives it %v", group.id, group.instanceType, figures)
			}
		}
	}
	return right
}

// expectNoOtherRefusal guards the generator: an Application that fails by mistake would test nothing.
func (t *trial) expectNoOtherRefusal(d deployment) {
	for name, why := range d.refused {
		if !strings.Contains(why, "absent-") {
			t.Fatalf("Argo CD refuses %s as it was drawn: %s", name, why)
		}
	}
}

package flux

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/capa-annotator/capa-annotator/judge/flux/controllers"
	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// verdict is what the product owes a seed. It follows from what Flux deploys, and never from what was drawn.
type verdict string

const (
	right      verdict = "right"      // every figure, and a check that passes
	refused    verdict = "refused"    // build-failed
	unknowable verdict = "unknowable" // no wrong figure, and a check that fails
	faulty     verdict = "faulty"     // the same, since a deployed group has no template or a value that cannot be
	foreign    verdict = "foreign"    // nothing written for a deployer of another tree
)

func (t *trial) verdict() verdict {
	one, other := t.worlds[0].before, t.worlds[1].before
	switch {
	case t.summary(one) != t.summary(other):
		return unknowable
	case len(one.Refused) > 0:
		return refused
	case len(one.Foreign) > 0:
		return foreign
	case slices.ContainsFunc(one.Deployed, t.hasVariable):
		return unknowable
	case !t.starts(t.annotated(one.Deployed)):
		return faulty
	}
	return right
}

func (t *trial) hasVariable(o controllers.Object) bool {
	return strings.Contains(t.stream([]controllers.Object{o}), "${")
}

func (t *trial) starts(annotated []controllers.Object) bool {
	if slices.ContainsFunc(groupsIn(annotated), lacksCapacity) {
		return false
	}
	return t.product.Run(t.T, t.worlds[0].flux.Scratch, t.stream(annotated), "check").Passed
}

func (t *trial) judge() {
	verdict := t.verdict()
	t.Logf("%s; drawn: %s", verdict, strings.Join(t.repository.features, "; "))
	if verdict == refused {
		t.expectBuildFailed()
		return
	}
	written := t.product.Run(t.T, t.checkout, "", "annotate", "-w", "--enable-helm", ".")
	for _, w := range t.worlds {
		after := t.deploy(w.flux)
		t.expectNoHarm(w.before, after)
		if verdict == right && !t.Failed() {
			t.expectEveryFigure(w.before, after)
		}
	}
	checked := t.product.Run(t.T, t.checkout, "", "check", "--stale", "--enable-helm", "-o", "json", ".")
	switch {
	case verdict == foreign, checked.Passed == (verdict == right):
	case verdict == right && t.isKnownMiss(checked):
		t.Log("a known miss: a partial skip in commonMetadata")
	default:
		t.Errorf("the seed is %s, and check --stale passed: %t", verdict, checked.Passed)
	}
	if t.Failed() {
		t.Logf("annotate -w said:\n%s\ncheck --stale said: %v", written.Stderr, findingsIn(t.T, checked))
	}
}

// isKnownMiss is the one failure of a right seed that docs/annotations.md lists: the file cannot be annotated for
// a root that skips a part of its figures.
func (t *trial) isKnownMiss(checked harness.Answer) bool {
	isOtherError := func(f harness.Finding) bool { return f.Severity == "error" && f.Code != "not-written" }
	return slices.Contains(t.repository.features, "a common skip") && !slices.ContainsFunc(findingsIn(t.T, checked), isOtherError)
}

func (t *trial) expectBuildFailed() {
	checked := t.product.Run(t.T, t.checkout, "", "check", "--enable-helm", "-o", "json", ".")
	findings := findingsIn(t.T, checked)
	saysSo := slices.ContainsFunc(findings, func(f harness.Finding) bool { return f.Code == "build-failed" && f.Severity == "error" })
	if checked.Passed || !saysSo {
		t.Errorf("check does not fail with build-failed: %v\nFlux refuses: %v", findings, t.worlds[0].before.Refused)
	}
}

func (t *trial) expectEveryFigure(before, after controllers.Outcome) {
	none := func(string) bool { return false }
	if diff := cmp.Diff(byID(t.annotated(before.Deployed), none), byID(after.Deployed, none)); diff != "" {
		t.Errorf("Flux deploys (+) what the pipe does not give (-):\n%s", diff)
	}
}

// expectNoHarm lets figures be missing, and nothing else differ.
func (t *trial) expectNoHarm(before, after controllers.Outcome) {
	if !slices.Equal(slices.Sorted(maps.Keys(before.Refused)), slices.Sorted(maps.Keys(after.Refused))) {
		t.Errorf("Flux refused %v, and now refuses %v", before.Refused, after.Refused)
		return
	}
	if diff := cmp.Diff(before.Foreign, after.Foreign); diff != "" {
		t.Errorf("a deployer of another tree was written:\n%s", diff)
	}
	if diff := cmp.Diff(byID(before.Deployed, isFigure), byID(after.Deployed, isFigure)); diff != "" {
		t.Errorf("more than figures changed:\n%s", diff)
	}
	rightFigures := map[string][]string{}
	for _, group := range groupsIn(t.annotated(before.Deployed)) {
		rightFigures[controllers.ID(group)] = figuresOf(group)
	}
	for _, group := range groupsIn(after.Deployed) {
		want := rightFigures[controllers.ID(group)]
		wrong := slices.DeleteFunc(figuresOf(group), func(figure string) bool { return slices.Contains(want, figure) })
		if len(wrong) > 0 {
			t.Errorf("%s is deployed with wrong figures: %q", controllers.ID(group), wrong)
		}
	}
}

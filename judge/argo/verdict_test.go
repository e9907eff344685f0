package argo

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// expectTrueVerdict wants each group right and check --stale green, or else an obstacle in that group's own family and a red check.
func (t *trial) expectTrueVerdict(when string, right, after deployment, keepers []*family) {
	checked := t.run("check", "--stale", "-o", "json")
	var reasons, possible, wrong []string
	if len(after.refused) > 0 {
		reasons = append(reasons, refusedByArgo)
	}
	for _, f := range t.families {
		missed, obstacle := f.missed(right, after), f.obstacle(right)
		wrong = append(wrong, missed...)
		switch {
		case slices.Contains(keepers, f):
			reasons = append(reasons, leftoverPool)
		case len(missed) > 0 && obstacle == "":
			t.Errorf("%s, nothing is in the way, and yet these are not right: %q%s", when, missed, t.errorsIn(checked))
		case len(missed) > 0:
			reasons = append(reasons, obstacle)
		case obstacle != "":
			possible = append(possible, obstacle)
		}
	}
	switch {
	case checked.Passed && len(wrong)+len(reasons) > 0:
		t.Errorf("%s, check --stale passes, though %q are not right, and %q", when, wrong, reasons)
	case checked.Passed:
		t.counts.Add(when + ", green")
	case len(reasons) > 0:
		t.counts.Add(when + ", red since " + reasons[0])
	case len(wrong) > 0: // said above
	case len(possible) > 0:
		t.counts.Add(when + ", red with each figure right, since " + possible[0])
	default:
		t.Errorf("%s, each group is right, and check --stale fails:%s", when, t.errorsIn(checked))
	}
}

// missed gives the family's groups whose figures are not exactly the right ones.
func (f *family) missed(right, after deployment) (missed []string) {
	for _, name := range slices.DeleteFunc(right.names(), func(name string) bool { return !f.has(name) }) {
		for _, group := range right.built[name].groups() {
			if !maps.Equal(group.figures(), after.built[name].group(group.id).figures()) {
				missed = append(missed, group.id)
			}
		}
	}
	return missed
}

func (t *trial) errorsIn(checked harness.Answer) string {
	var lines strings.Builder
	for _, f := range checked.Report(t.T).Findings {
		if f.Severity == "error" {
			fmt.Fprintf(&lines, "\n%s: %s [%s]", f.File, f.Message, f.Code)
		}
	}
	return lines.String()
}

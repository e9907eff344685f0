package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Each deployed group is accounted for: it is checked, skipped, or said to be unverified.

func (job Job) verifies() bool { return job.Mode == CheckStale && job.coversFolder() }

func unverifiedFor(doubt *source.Problem) []finding.Finding {
	return []finding.Finding{findingOf(finding.AnnotationUnverified, *doubt, "its node groups cannot be verified, since ")}
}

// accountForUnseen is for a root in doubt that shows signs of node groups, and gives none that we can count.
func (job Job) accountForUnseen(v verdict) []finding.Finding {
	needsHelm := func(gap source.Gap) bool { return gap.NeedsHelm }
	hidesGroups := func(gap source.Gap) bool {
		return gap.Effect == source.ChangesNodes && (gap.MayHoldGroups || !v.Source.IsBuilt && v.Source.Failure == nil)
	}
	i := slices.IndexFunc(v.Source.Gaps, hidesGroups)
	isSaid := v.tally != tally{} || v.Source.IsBroken() || slices.ContainsFunc(v.Source.Gaps, needsHelm)
	if !job.verifies() || i < 0 || isSaid || !v.Source.ShowsGroups() {
		return nil
	}
	return unverifiedFor(&v.Source.Gaps[i].Problem)
}

// account counts a deployed group, and gives a finding if nothing vouches for its annotations. cause is why its node is not known in full.
func (job Job) account(u *unit, d *declared.Group, cause *finding.Finding) (tally, []finding.Finding) {
	doubt := u.Source.Doubt()
	switch {
	case annotation.Skipped(d):
		return tally{skipped: 1}, nil
	case cause == nil && doubt == nil && u.Source.Failure == nil:
		return tally{checked: 1}, nil
	case !job.verifies() || u.Source.IsBroken() || !annotation.NeedsVerdict(d, u.settings.Annotation):
		return tally{unchecked: 1}, nil
	case doubt != nil:
		return tally{unchecked: 1}, unverifiedFor(doubt)
	}
	const unknown = "its annotations cannot be verified, since its node is not known (%s)"
	hint := cause.Kind.Code
	if position := cause.Position(); position != "" {
		hint += " at " + position
	}
	return tally{unchecked: 1}, []finding.Finding{finding.AnnotationUnverified.At(d.Place, unknown, finding.Aside("see "+hint))}
}

// withoutRestated drops the word on a gap where the one on the groups gives it too.
func withoutRestated(findings []finding.Finding) []finding.Finding {
	isStated := map[finding.Place]bool{}
	for _, f := range findings {
		if f.Kind == finding.AnnotationUnverified && isShown(f.Severity) {
			isStated[f.Place] = true
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Kind == finding.NotRendered && f.Severity != finding.Error && isStated[f.Place]
	})
}

// answersForFiles reports whether a root has failed, so that its groups are in no build, and they may not be as its files have them.
func answersForFiles(u *source.Unit) bool {
	return u.IsBroken() || u.Failure != nil && u.Doubt() != nil
}

// filesAnsweredFor has the files whose groups [Job.accountForFailures] counts.
func filesAnsweredFor(units []*unit) map[*manifest.File]bool {
	files := map[*manifest.File]bool{}
	for _, u := range units {
		if answersForFiles(u.Source) {
			for _, file := range u.Source.Files {
				files[file] = true
			}
		}
	}
	return files
}

// accountForFailures reads the groups of each such root from its files.
func (job Job) accountForFailures(verdicts []verdict, deployed []*read.Unit) {
	var drafts []*read.Unit
	of := map[*fleet.Unit]*verdict{}
	for i, v := range verdicts {
		if answersForFiles(v.Source) && v.Source.ShowsGroups() {
			draft := unitOf(source.Loose(nil), v.Resources, v.settings)
			drafts = append(drafts, draft.Unit)
			of[draft.InFleet] = &verdicts[i]
		}
	}
	if drafts == nil {
		return
	}
	for _, g := range read.Drafts(drafts, deployed) {
		v := of[g.Unit]
		counted, findings := job.account(v.unit, g.Declared, nil)
		v.tally.add(counted)
		v.findings = append(v.findings, job.graderOf(v.unit).grade(findings)...)
	}
}

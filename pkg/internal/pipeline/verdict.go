package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// verdict is the outcome for one unit, or for one of its groups. Its findings are graded.
type verdict struct {
	*unit
	findings []finding.Finding
	// changes are kept for files, which are annotated as they stand.
	changes []change
	// rolling has a root's pools whose tags the plan decides.
	rolling []*rollingPool
	tally   tally
}

// buildFindings says what hindered the root's build. That is only worth knowing, unless a node group is at stake.
func (v verdict) buildFindings() (findings []finding.Finding) {
	u := v.Source
	for _, gap := range u.Gaps {
		findings = append(findings, v.findingOfGap(gap))
	}
	switch {
	case v.badConfig != nil:
		findings = append(findings, config.FindingOf(v.badConfig))
	case u.IsBroken():
		findings = append(findings, findingOf(finding.BuildFailed, *u.Failure, "").With(finding.HarmlessUnless(u.ShowsGroups())))
	case u.Failure != nil:
		const standing = "it does not build without the parts that were not read, so its files are read as they stand: "
		isUnsaid := u.ShowsGroups() && !slices.ContainsFunc(u.Gaps, v.matters)
		findings = append(findings, findingOf(finding.NotRendered, *u.Failure, standing).With(finding.HarmlessUnless(isUnsaid).Doubted()))
	case u.StalePatch != nil:
		const advice = "its generated patch no longer applies; run capa-annotator annotate -w (%s)"
		findings = append(findings, finding.BuildFailed.At(u.StalePatch.Place, advice, u.StalePatch.Reason))
	}
	return findings
}

func findingOf(kind *finding.Kind, p source.Problem, prefix string) finding.Finding {
	f := kind.At(p.Place, "%s%s", prefix, p.Reason)
	f.Once = p.IsShared
	return f
}

// findingOfGap is proven only if the user could have had the groups judged, by a flag.
func (v verdict) findingOfGap(gap source.Gap) finding.Finding {
	switch {
	case !v.matters(gap):
		return findingOf(finding.NotRendered, gap.Problem, "").With(finding.Harmless)
	case gap.Effect == source.ChangesNodes:
		return findingOf(finding.NotRendered, gap.Problem, "nothing is written for it, since ").With(finding.Unproven)
	}
	return findingOf(finding.NotRendered, gap.Problem, "").With(finding.ProvenIf(gap.NeedsHelm && gap.MayHoldGroups))
}

// matters reports whether a node group may be at stake.
func (v verdict) matters(gap source.Gap) bool {
	switch gap.Effect {
	case source.HidesOthers:
		return false
	case source.HidesValues:
		return v.lacksInput()
	}
	return v.Source.ShowsGroups()
}

// lacksInput reports whether a group would resolve if more of the manifests were known.
func (v verdict) lacksInput() bool {
	return slices.ContainsFunc(v.findings, func(f finding.Finding) bool { return lacksInput(f) && f.Severity != finding.Ignore })
}

// unsaid drops the note on a file that was passed over, if a root fails on that file and says so as loudly.
func unsaid(notes []finding.Finding, verdicts []verdict) []finding.Finding {
	isFailedOn := map[string]bool{}
	for _, v := range verdicts {
		if v.Source.IsBroken() && v.Source.ShowsGroups() {
			isFailedOn[v.Source.Failure.Place.Position()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(notes), func(f finding.Finding) bool { return isFailedOn[f.Position()] })
}

// isBlocked reports whether the root has an error on which annotating writes nothing, such as a bad config.
func (v verdict) isBlocked() bool {
	blocks := func(f finding.Finding) bool { return f.Kind.Blocks && f.Severity == finding.Error }
	return v.badConfig != nil || slices.ContainsFunc(v.findings, blocks)
}

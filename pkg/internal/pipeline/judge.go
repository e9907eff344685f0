package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// judge predicts and checks.
type judge struct {
	Job
	// annotated has the resources in the roots' files that this run annotates in place.
	annotated map[*manifest.Resource]bool
	// answeredFor has the files whose groups a root that has failed accounts for.
	answeredFor map[*manifest.File]bool
}

func (job Job) judgeAll(units []*unit, f *fleet.Fleet, annotated map[*manifest.Resource]bool) []verdict {
	j := judge{Job: job, annotated: annotated, answeredFor: filesAnsweredFor(units)}
	verdicts := parallel.Map(job.subjectsOf(units, f), j.unit)
	job.accountForFailures(verdicts, readable(units))
	for i, v := range verdicts {
		unseen := job.graderOf(v.unit).grade(job.accountForUnseen(v))
		verdicts[i].findings = withoutRestated(slices.Concat(v.findings, unseen))
	}
	return verdicts
}

func (j judge) unit(s *subject) verdict {
	var refusals []finding.Finding
	if j.Mode.checks() {
		refusals = admissionFindings(s.groups, s.Deploys())
	}
	grader := j.graderOf(s.unit)
	v := verdict{unit: s.unit, findings: grader.grade(s.besideGroups())}
	for _, one := range parallel.Map(s.groups, func(g *fleet.Group) verdict { return j.group(s, g) }) {
		v.tally.add(one.tally)
		v.changes = append(v.changes, one.changes...)
		v.rolling = append(v.rolling, one.rolling...)
		v.findings = append(v.findings, one.findings...)
	}
	if j.Mode == Inspect {
		parallel.Map(s.eksctl, s.predictNode) // nothing is checked or annotated there
	}
	v.findings = append(v.findings, grader.grade(unreported(refusals, v.findings))...)
	v.findings = append(v.findings, grader.grade(s.edits)...)
	v.findings = append(v.findings, grader.grade(v.buildFindings())...)
	return v
}

func (s *subject) besideGroups() []finding.Finding {
	findings := slices.Clip(s.notes)
	for _, network := range s.networks {
		findings = append(findings, check.Network(network, s.settings.Catalog)...)
	}
	for _, compute := range s.compute {
		findings = append(findings, check.Compute(compute, s.settings.Catalog)...)
	}
	return findings
}

func (j judge) group(s *subject, g *fleet.Group) (v verdict) {
	u := s.unit
	if j.Mode != Inspect {
		defer func() { *g = fleet.Group{} }() // a large fleet's nodes need not all be in memory
	}
	predicted := u.predict(g)
	var unverified []finding.Finding
	if j.counts(s, g) {
		v.tally, unverified = j.account(u, g.Declared, u.causeOf(g, predicted))
	}
	grader := j.graderOf(u).about(g.Declared)
	grader.isAnnotated = j.annotated[g.Declared.Target.Resource.InFile()]
	var rolls []finding.Finding
	if !j.plansTags(u) || u.leavesToFunction(g.Declared) {
		rolls = rollsByChange(g, grader)
	}
	if pool := rollingPoolOf(g.Declared, grader); pool != nil && j.plansTags(u) {
		v.rolling = []*rollingPool{pool}
	}
	if annotation.Skipped(g.Declared) {
		return v
	}
	findings := slices.Concat(g.Declared.Findings, predicted, check.Group(g, u.settings.Catalog), u.checkAnnotations(g), unverified)
	v.findings = append(grader.grade(findings), rolls...)
	if u.isRoot() {
		return v
	}
	if edits := editsOf(g); edits != nil {
		v.changes = []change{{place: g.Declared.Place, edits: edits, findings: grader.grade(j.staleness(g))}}
	}
	return v
}

// counts reports whether a group is deployed, and by this unit.
func (j judge) counts(s *subject, g *fleet.Group) bool {
	isAnsweredFor := !s.isRoot() && j.answeredFor[g.Declared.Target.Resource.Source]
	return g.Declared.Kind != declared.ControlPlane && !s.repeats[g] && !isAnsweredFor
}

// causeOf gives the reason that a group has no node, or that a variable leaves a part of that out. Else it is nil.
func (u *unit) causeOf(g *fleet.Group, predicted []finding.Finding) *finding.Finding {
	if g.Node == nil {
		return &predicted[0]
	}
	if isEscaped := u.Source.FillsVariables && u.Source.Unfilled == nil; isEscaped {
		return nil
	}
	grader := grader{settings: u.settings}
	for _, f := range slices.Concat(g.Declared.Findings, predicted) {
		if f.Kind == finding.Placeholder && isShown(grader.severityOf(f)) {
			return &f
		}
	}
	return nil
}

func (u *unit) checkAnnotations(g *fleet.Group) []finding.Finding {
	if !g.Declared.TakesAnnotations() {
		return nil
	}
	findings := annotation.Validate(g.Declared, g.Change)
	if managedBy := g.Declared.Scaling.ManagedBy; managedBy.Text != "" && !u.settings.Annotation.TagDialect {
		const readsTags = "the autoscaler's aws provider reads the Auto Scaling group's tags, and not these annotations"
		findings = append(findings, finding.ScaledExternally.At(managedBy.Place, "%s; to have the tags written, add asg-tags to --dialects", readsTags))
	}
	return findings
}

package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// plan is every write that annotating would make. It works upwards: first the files as they stand, and then each
// kustomization and root as it builds from what is below it. It reads and predicts again, on drafts, and never checks.
type plan struct {
	Job
	deployed []*read.Unit
	// inPlace has the changes to groups in files.
	inPlace []change
	// made has those of them that the latest draft makes.
	made []change
	// sites has each after those that it draws on. layers are the units of those that are no roots.
	sites  []*site
	layers []*source.Unit
	bars   bars
	// staged has what the latest proof made of each unit that the writes touch.
	staged map[*source.Unit]*source.Unit

	source.Writes
	findings []finding.Finding
}

// change is what annotating does to one group.
type change struct {
	// unit is nil for a file outside every root.
	unit  *unit
	place finding.Place
	// resource holds the group.
	resource *manifest.Resource
	edits    []splice.Edit
	// findings tell only of what it does to the text, since the roots are judged as they build.
	findings []finding.Finding
	// rolls warns that it replaces a pool's nodes, for where no build shows that.
	rolls []finding.Finding
	// lacksInput and needsBrokenRoot say why there may be no edits.
	lacksInput, needsBrokenRoot bool
}

func (c change) file() *manifest.File { return c.edits[0].Resource.Source }

// planFiles starts a plan with the roots' files. Those outside every root are annotated as they are judged.
func (job Job) planFiles(sources []*source.Unit, units []*unit) *plan {
	p := &plan{Job: job, deployed: readable(units), bars: newBars()}
	var drafts []*unit
	for _, files := range source.AsTheyStand(sources) {
		drafts = append(drafts, unitOf(files, files.Resources, job.Settings))
	}
	changes := eachGroup(p, drafts, p.changeOf)
	p.inPlace = slices.DeleteFunc(changes, func(c change) bool { return c.edits == nil })
	return p
}

// finish adds what depends on the verdicts.
func (p *plan) finish(verdicts []verdict) {
	var roots []verdict
	for _, v := range verdicts {
		p.inPlace = append(p.inPlace, v.changes...)
		if v.isRoot() {
			roots = append(roots, v)
		}
	}
	p.findSites(roots)
	p.draftPatches()
	if p.stores() && p.sites != nil {
		if err := p.prove(); err != nil {
			p.say(nil, manifest.FindingOf(finding.InputInvalid, err))
			return
		}
	}
	p.settle()
}

// stores reports whether the run makes the writes, or holds the repository to them.
func (job Job) stores() bool { return job.Write || job.Mode == CheckStale }

// keepsNoPatch is for those who annotate each overlay after it is built. A chart's values are the only file that its groups have.
func (job Job) keepsNoPatch(s *site) bool {
	return job.ignoresOverlays() && !s.Source.PatchesValues
}

func (job Job) ignoresOverlays() bool {
	return job.Settings.Severity[finding.OverlayChanges.Code] == string(finding.Ignore)
}

// eachGroup reads some drafts beside what is deployed, and works on their groups.
func eachGroup[R any](p *plan, drafts []*unit, work func(*unit, *fleet.Group) R) []R {
	if len(drafts) == 0 {
		return nil
	}
	of := map[*fleet.Unit]*unit{}
	for _, u := range drafts {
		of[u.InFleet] = u
	}
	return parallel.Map(read.Drafts(readable(drafts), p.deployed), func(g *fleet.Group) R {
		defer func() { *g = fleet.Group{} }() // a large fleet's nodes need not all be in memory
		return work(of[g.Unit], g)
	})
}

func (p *plan) changeOf(u *unit, g *fleet.Group) change {
	d := g.Declared
	c := change{unit: u, place: d.Place, resource: d.Target.Resource.Unfilled()}
	if u.leavesToFunction(d) {
		return c
	}
	predicted := u.predict(g)
	c.lacksInput = slices.ContainsFunc(predicted, lacksInput) || slices.ContainsFunc(d.Findings, lacksInput)
	c.needsBrokenRoot = d.Unresolved != nil && (d.Unresolved.Kind == finding.BuildFailed || d.Unresolved.Kind == finding.NotRendered)
	c.edits = editsOf(g)
	replaced := slices.DeleteFunc(predicted, func(f finding.Finding) bool { return f.Kind != finding.AnnotationReplaced })
	grader := p.graderOf(u).about(d)
	c.findings = grader.grade(slices.Concat(replaced, p.staleness(g)))
	if p.Mode != Check { // there the roots' own changes tell
		c.rolls = rollsByChange(g, grader)
	}
	return c
}

// annotated gives the resources that are edited in place, if the run is to do so.
func (p *plan) annotated() map[*manifest.Resource]bool {
	annotated := map[*manifest.Resource]bool{}
	for _, c := range p.inPlace {
		annotated[c.edits[0].Resource] = p.Mode == Annotate
	}
	return annotated
}

func (p *plan) isWithheld(c change) bool {
	return p.protection(c.file()) != nil || p.bars.against(c) != nil
}

// protection says why a file's groups are not annotated. What is only printed may come from anywhere.
func (p *plan) protection(file *manifest.File) error {
	if p.Repository == nil || p.Repository.Tree == nil {
		return nil
	}
	if p.Mode == Annotate && !p.Write && !source.IsSigned(file) {
		return nil
	}
	return p.Repository.Tree.Protection(file)
}

func editsIn(changes []change) (edits []splice.Edit) {
	for _, c := range changes {
		edits = append(edits, c.edits...)
	}
	return edits
}

package pipeline

import (
	"cmp"
	"errors"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// settle gives the plan its writes, and says why any other is not made.
func (p *plan) settle() {
	for _, c := range p.inPlace {
		p.settleChange(c)
	}
	for _, s := range p.sites {
		p.tellOfBars(s)
		p.tellOfRefusals(s)
		p.tellOfObstacle(s)
		p.tellOfRolls(s)
	}
	var stored []*site
	for _, s := range p.patched() {
		isStored := p.settlePatch(s)
		if isStored {
			stored = append(stored, s)
		}
	}
	p.Add(writesOf(stored))
	if p.stores() {
		p.removeStrays()
	}
}

func (p *plan) removeStrays() {
	const advice = "this generated patch has lost its kustomization, and would be deployed as a resource; run capa-annotator annotate -w"
	var strays []*manifest.File
	for _, s := range p.sites {
		strays = append(strays, s.Source.Strays...)
	}
	for i, file := range strays {
		if slices.Contains(strays[:i], file) || !p.Repository.Tree.IsInput(file) || p.protection(file) != nil {
			continue
		}
		p.Files = append(p.Files, atomicfile.File{Path: file.Name, Was: file.Data})
		if p.Mode == CheckStale {
			p.say(nil, finding.AnnotationStale.At(finding.Place{Resource: &finding.Resource{File: file.Name}, Line: 1}, advice))
		}
	}
}

func (p *plan) settleChange(c change) {
	if why := p.protection(c.file()); why != nil {
		if isLeftToRoots := errors.Is(why, source.ErrSubmodule) && c.unit != nil; !isLeftToRoots {
			p.tellOfProtection(nil, c.file(), why)
		}
		return
	}
	if why := p.bars.against(c); why != nil {
		if !isSaid(why) {
			p.say(nil, finding.NotWritten.At(c.place, "it is not annotated in its file: %v", why))
		}
		return
	}
	p.Edits = append(p.Edits, c.edits...)
	p.findings = append(p.findings, c.findings...)
	if c.rolls != nil && !p.comparesBuildsOf(c) {
		p.findings = append(p.findings, c.rolls...)
	}
}

func (p *plan) settlePatch(s *site) (isStored bool) {
	u := s.Source
	switch {
	case p.Write:
		return true
	case s.worksAsItStands():
		const advice = "its generated patch gives the right figures, but in another form than capa-annotator annotate -w would write"
		p.say(nil, finding.AnnotationStale.At(u.Place, advice).With(finding.Harmless))
	case p.Mode == CheckStale:
		p.say(nil, finding.AnnotationStale.At(u.Place, staleAdvice, s.patchTitle()))
		return true
	case contradicts(s.edits) && u.StalePatch == nil:
		p.warnOfOverlay(s, s.edits, "run capa-annotator annotate -w, which keeps a patch for it")
	}
	return false
}

// worksAsItStands reports whether the present patch gives the very build that a new one would.
func (s *site) worksAsItStands() bool {
	if len(s.edits) == 0 || s.mendsFunction && s.patch.Changes() {
		return false
	}
	return s.standingApart() == nil
}

// standingApart gives the resources that the present patch leaves other than a new one would.
func (s *site) standingApart() (apart []*manifest.Resource) {
	standing := byIdentity(s.standing().Resources)
	editsOf := map[identity][]splice.Edit{}
	for _, e := range s.edits {
		editsOf[identityOf(e.Resource)] = append(editsOf[identityOf(e.Resource)], e)
	}
	for _, r := range s.built.Resources {
		if id := identityOf(r); differing(leavesOf(standing[id]), leavesAfter(r, editsOf[id])) != nil {
			apart = append(apart, r)
		}
	}
	return apart
}

// standingWrong leaves out those whose node is not known, and names the rest as edits do.
func (s *site) standingWrong() (wrong []splice.Edit) {
	for _, r := range s.standingApart() {
		isUnknown := func(c change) bool { return (c.lacksInput || c.needsBrokenRoot) && c.resource == r }
		if !slices.ContainsFunc(s.changes, isUnknown) {
			wrong = append(wrong, splice.Edit{Target: manifest.Target{Resource: r}})
		}
	}
	return wrong
}

// contradicts reports whether some edits correct a value, and do not only add some.
func contradicts(edits []splice.Edit) bool {
	return slices.ContainsFunc(edits, func(e splice.Edit) bool {
		for key := range e.Set {
			if e.Target.Field().Get(key).Exists() {
				return true
			}
		}
		return e.Remove != nil
	})
}

// tellOfBars is for the edits that a site lacks, and that its patch leaves out.
func (p *plan) tellOfBars(s *site) {
	for _, e := range s.lacking {
		inFile := e.Resource.InFile()
		why := p.bars.parts[s.partFor(inFile)]
		switch {
		case source.IsSigned(inFile.Source):
			p.tellOfProtection(s.Source, inFile.Source, source.ErrSigned)
		case why == nil, isSaid(why):
		case p.isSaidOfFile(s, e):
		default:
			p.warnOfOverlay(s, []splice.Edit{e}, "no patch can be written: "+why.Error())
		}
	}
}

// tellOfRefusals passes over a group that has its figures all the same, and one whose file is the cause.
func (p *plan) tellOfRefusals(s *site) {
	const unwritten = "the annotations of %s cannot be written: %v"
	for _, refusal := range s.patch.Refusals {
		isTold := p.bars.inPlace[refusal.Resource.InFile()] != nil
		if !isTold && undone([]splice.Edit{refusal.Edit}, s.standing()) != nil {
			p.say(s.Source, p.kindOfLack(s).At(s.Source.Place, unwritten, finding.Aside(refusal.Resource.String()), refusal.Why))
		}
	}
}

// isSaidOfFile reports whether a layer lacks an edit only because that is withheld from the file.
func (p *plan) isSaidOfFile(s *site, e splice.Edit) bool {
	return s.isLayer && p.bars.inPlace[e.Resource.InFile()] != nil
}

func (p *plan) tellOfObstacle(s *site) {
	unsaid := slices.DeleteFunc(slices.Clone(s.edits), func(e splice.Edit) bool { return p.isSaidOfFile(s, e) })
	u := s.Source
	why := s.patch.Obstacle
	isProtected := errors.Is(why, source.ErrSigned) || errors.Is(why, source.ErrLinkedOut) || errors.Is(why, source.ErrSubmodule)
	isNotOurs := errors.Is(why, source.ErrNotNamed) || errors.Is(why, source.ErrIgnored) || errors.Is(why, source.ErrSubmodule)
	isBarred := why != nil && errors.Is(why, p.bars.hosts[u.Host])
	switch {
	case p.Mode == CheckStale && s.built.Failure != nil:
		const needsPatch = "it does not build without its generated patch, so the patch cannot be updated (%s)"
		p.say(u, finding.BuildFailed.At(u.Place, needsPatch, s.built.Failure.Reason))
	case why == nil, isSaid(why):
	case s.isLayer && isNotOurs: // what draws on it takes the patch
	case s.worksAsItStands():
	case isBarred && s.lacksNode() && undone(s.edits, s.standing()) == nil: // that has its finding
	case errors.Is(why, errIncomplete), errors.As(why, new(source.SharedError)) && len(s.edits) == 0:
		if wrong := s.standingWrong(); wrong != nil {
			p.warnOfOverlay(s, wrong, "no patch can be written: "+why.Error())
		}
	case isProtected, isBarred && undone(s.edits, s.standing()) == nil:
		p.tellOfOmission(u, u.Place, "its generated patch is", why)
	case len(unsaid) > 0:
		p.warnOfOverlay(s, unsaid, "no patch can be written: "+why.Error())
	}
}

func (s *site) lacksNode() bool {
	return slices.ContainsFunc(s.changes, func(c change) bool { return c.lacksInput })
}

func (p *plan) tellOfProtection(root *source.Unit, file *manifest.File, why error) {
	whole := finding.Place{Resource: &finding.Resource{File: file.Name, Order: file.Resources[0].Order}, Line: 1}
	p.tellOfOmission(root, whole, "the annotations of its node groups are", why)
}

func (p *plan) tellOfOmission(root *source.Unit, at finding.Place, subject string, why error) {
	f := finding.NotWritten.At(at, "%s not brought up to date: %v", subject, why)
	if errors.Is(why, source.ErrSubmodule) {
		f.Proof = finding.Unproven // it may be an example, and no commit here could mend it
	}
	p.say(root, f)
}

func (p *plan) warnOfOverlay(s *site, edits []splice.Edit, advice string) {
	var names []string
	for _, e := range edits {
		names = append(names, e.Resource.String())
	}
	kind := cmp.Or(s.Source.Place.Resource.Kind, "kustomization")
	differs := "this " + kind + " builds another node than the files describe, for %s; %s"
	if s.patch.Title != "" {
		differs = "it lacks the right annotations for %s; %s"
	}
	p.say(s.Source, p.kindOfLack(s).At(s.Source.Place, differs, finding.Aside(text.Some(slices.Compact(names), 3)), advice))
}

// kindOfLack cannot be ignored along with overlays, where figures of ours among a chart's values may be the wrong ones.
func (p *plan) kindOfLack(s *site) *finding.Kind {
	if p.ignoresOverlays() && s.Source.PatchesValues && s.Source.HasPatch {
		return finding.NotWritten
	}
	return finding.OverlayChanges
}

// say adds a finding about a root, or with nil about none. The repository's config grades it.
func (p *plan) say(root *source.Unit, f finding.Finding) {
	g := grader{mode: p.Mode, settings: p.Settings, unit: root}
	p.findings = append(p.findings, g.grade([]finding.Finding{f})...)
}

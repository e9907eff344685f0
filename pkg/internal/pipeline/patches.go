package pipeline

import (
	"cmp"
	"errors"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// draftPatches gives each site the patch that it needs on top of those below it, so a patch lies beside its cause.
func (p *plan) draftPatches() {
	if p.sites == nil {
		return
	}
	p.made = slices.DeleteFunc(slices.Clone(p.inPlace), p.isWithheld)
	draft := &source.Draft{
		Edits: splice.ByFile(editsIn(p.made)), Regenerate: true,
		Patches: map[string][]source.Part{}, Kept: map[string]bool{},
	}
	withFunctions := &source.Draft{Edits: draft.Edits, Regenerate: true, Patches: map[string][]source.Part{}, Kept: draft.Kept}
	for _, level := range p.levels() {
		p.draftLevel(level, draft, withFunctions)
		for _, s := range level {
			if s.isLeft {
				draft.Kept[s.Source.Host] = true
			} else {
				draft.Patches[s.Source.Host] = s.patch.Parts
			}
			withFunctions.Patches[s.Source.Host] = slices.Concat(draft.Patches[s.Source.Host], s.standIn)
		}
	}
	p.refuseConflicts()
	p.joinShares()
}

func (p *plan) draftLevel(level []*site, draft, withFunctions *source.Draft) {
	parallel.EachSlow(level, (*site).isSlow, func(s *site) {
		s.drafted = drafted{isLeft: true}
		if s.Source.IsBuilt && !s.isBlocked && s.Source.Doubt() == nil {
			s.built = s.Source.Redraft(draft)
		}
	})
	open := slices.DeleteFunc(slices.Clone(level), func(s *site) bool { return !s.built.IsBuilt })
	patched := slices.DeleteFunc(slices.Clone(open), p.keepsNoPatch)
	p.findLacks(patched)
	p.draftWithFunctions(patched, withFunctions)
	parallel.Each(open, p.word)
}

// findLacks gives each site the edits that its build needs.
func (p *plan) findLacks(sites []*site) {
	of := sitesBySource(sites)
	drafts := parallel.Map(sites, func(s *site) *unit { return s.draft(s.built.Resources) })
	changes := bySource(eachGroup(p, drafts, func(u *unit, g *fleet.Group) change {
		if annotation.Skipped(g.Declared) {
			return change{unit: u, edits: of[u.Source].keeping(u, g)}
		}
		of[u.Source].noteDeployedTags(g.Declared)
		return p.changeOf(u, g)
	}))
	for _, s := range sites {
		s.changes = changes[s.Source]
		s.lacking = editsIn(s.changes)
	}
}

func bySource(changes []change) map[*source.Unit][]change {
	of := map[*source.Unit][]change{}
	for _, c := range changes {
		of[c.unit.Source] = append(of[c.unit.Source], c)
	}
	return of
}

// word turns what a site lacks into its patch.
func (p *plan) word(s *site) {
	root := s.Source.Root
	s.edits = slices.DeleteFunc(slices.Clone(s.lacking), func(e splice.Edit) bool {
		inFile := e.Resource.InFile()
		return source.IsSigned(inFile.Source) || p.bars.parts[s.partFor(inFile)] != nil
	})
	s.patch = root.Patch(s.built, s.edits)
	s.edits = slices.DeleteFunc(s.edits, s.patch.Refuses)
	s.patch.Obstacle = cmp.Or(s.patch.Obstacle, p.bars.hosts[s.Source.Host])
	if s.isIncomplete() && root.Patch(s.built, nil).Changes() {
		s.patch.Obstacle = errIncomplete
	}
	s.isLeft = s.patch.Obstacle != nil
}

var errIncomplete = errors.New("its present one may serve groups that this run cannot see; if it does not, delete it")

// isIncomplete reports whether a node group may depend on what the build left out, or on a root that is broken.
func (s *site) isIncomplete() bool {
	isUnseen := func(c change) bool { return c.needsBrokenRoot || c.lacksInput && s.Source.HidesInput() }
	return s.Source.MayHideGroups() || slices.ContainsFunc(s.changes, isUnseen)
}

// refuseConflicts leaves a host as it is if the roots that share it need different patches.
func (p *plan) refuseConflicts() {
	firstOf := map[string]*site{}
	differs := map[string]bool{}
	for _, s := range p.sites {
		host := s.Source.Host
		first := cmp.Or(firstOf[host], s)
		firstOf[host] = first
		if first.isLeft != s.isLeft || !slices.Equal(first.patch.Parts, s.patch.Parts) {
			differs[host] = true
		}
	}
	for _, s := range p.sites {
		if differs[s.Source.Host] && !s.isLeft {
			s.patch.Obstacle = source.ErrOtherPatches
			s.isLeft = true
		}
	}
}

// patched gives one site for each host whose patch changes, and each site whose share does.
func (p *plan) patched() (sites []*site) {
	seen := map[string]bool{}
	for _, s := range p.sites {
		if host := s.Source.Host; (!seen[host] || s.joined != nil) && !s.writes().IsEmpty() {
			seen[host] = true
			sites = append(sites, s)
		}
	}
	return sites
}

// writesOf has the writes to a shared place once.
func writesOf(sites []*site) (writes source.Writes) {
	isTaken := map[*source.Writes]bool{}
	for _, s := range sites {
		writes.Add(s.patch.Writes)
		for _, joint := range s.joined {
			if !isTaken[joint] {
				isTaken[joint] = true
				writes.Add(*joint)
			}
		}
	}
	return writes
}

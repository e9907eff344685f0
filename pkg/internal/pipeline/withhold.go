package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// bars are the writes that failed their proof, each with the reason. Resources are as their files have them.
type bars struct {
	inPlace map[*manifest.Resource]error
	parts   map[part]error
	// hosts have the patches that stay as they are.
	hosts map[string]error
}

// part is one resource's share of a host's patch.
type part struct {
	host     string
	resource *manifest.Resource
}

func (s *site) partFor(r *manifest.Resource) part { return part{host: s.Source.Host, resource: r} }

func newBars() bars {
	return bars{inPlace: map[*manifest.Resource]error{}, parts: map[part]error{}, hosts: map[string]error{}}
}

func (b bars) count() int { return len(b.inPlace) + len(b.parts) + len(b.hosts) }

func (b bars) against(c change) error {
	for _, e := range c.edits {
		if why := b.inPlace[e.Resource]; why != nil {
			return why
		}
	}
	return nil
}

// remedy bars some writes, and reports whether the plan had any of them.
type remedy func(*site, *harm) bool

// withhold takes back as little as might end a harm. The next proof shows whether it was enough.
func (p *plan) withhold(s *site, h *harm) {
	if h.breaks {
		for _, e := range editsIn(s.breaking(p.readBy(s))) {
			h.spoiled[e.Resource] = h.why
		}
	}
	remedies := []remedy{p.barUndone, p.barBelow, p.barOwnParts, p.leaveOwnPatch, p.leaveLayers, p.leaveData, p.leaveFiles, p.leaveAll}
	for _, bar := range remedies {
		hadAny := bar(s, h)
		if hadAny {
			return
		}
	}
}

func (p *plan) barUndone(s *site, h *harm) bool {
	for _, r := range h.undone {
		p.bars.parts[s.partFor(r)] = s.whyUndone()
	}
	return h.undone != nil
}

// barBelow keeps what is spoiled as it is in its file, and in each layer, which would else make up for that.
func (p *plan) barBelow(s *site, h *harm) (hadAny bool) {
	for _, e := range editsIn(p.readBy(s)) {
		if why := h.spoiled[e.Resource]; why != nil {
			p.bars.inPlace[e.Resource] = why
			hadAny = true
		}
	}
	for _, layer := range s.below {
		hadAny = layer.patchesAnew(h.spoiled) || hadAny
	}
	if !hadAny {
		return false
	}
	for _, layer := range s.below {
		p.barParts(layer, h)
	}
	return true
}

func (p *plan) barOwnParts(s *site, h *harm) bool {
	hadAny := s.patchesAnew(h.spoiled)
	if hadAny {
		p.barParts(s, h)
	}
	return hadAny
}

func (p *plan) barParts(s *site, h *harm) {
	for r, why := range h.spoiled {
		p.bars.parts[s.partFor(r)] = why
	}
}

// patchesAnew reports whether the site's patch changes, and is then for one of some resources.
func (s *site) patchesAnew(resources map[*manifest.Resource]error) bool {
	isAmong := func(e splice.Edit) bool { return resources[e.Resource.InFile()] != nil }
	return !s.writes().IsEmpty() && slices.ContainsFunc(s.edits, isAmong)
}

func (p *plan) leaveOwnPatch(s *site, h *harm) bool { return p.leavePatches([]*site{s}, h) }
func (p *plan) leaveLayers(s *site, h *harm) bool   { return p.leavePatches(s.below, h) }

// leaveData is for the files that the build reads as no resource, such as one that it makes a ConfigMap of.
func (p *plan) leaveData(s *site, h *harm) bool {
	isResource := func(c change) bool { return slices.Contains(s.Source.Files, c.file()) }
	return p.leaveChanges(slices.DeleteFunc(p.readBy(s), isResource), h)
}

// leaveFiles is for all that the build reads.
func (p *plan) leaveFiles(s *site, h *harm) bool {
	isUnread := func(other *site) bool { return !slices.ContainsFunc(other.writes().Paths(), s.reads()) }
	hadPatches := p.leavePatches(slices.DeleteFunc(slices.Clone(p.sites), isUnread), h)
	return hadPatches || p.leaveChanges(p.readBy(s), h)
}

func (p *plan) leaveAll(_ *site, h *harm) bool {
	hadPatches := p.leavePatches(p.sites, h)
	return p.leaveChanges(p.made, h) || hadPatches
}

func (p *plan) leavePatches(sites []*site, h *harm) (hadAny bool) {
	for _, s := range sites {
		if !s.writes().IsEmpty() {
			p.bars.hosts[s.Source.Host] = h.why
			hadAny = true
		}
	}
	return hadAny
}

func (p *plan) leaveChanges(changes []change, h *harm) bool {
	for _, e := range editsIn(changes) {
		p.bars.inPlace[e.Resource] = h.why
	}
	return len(changes) > 0
}

func (s *site) reads() func(path string) bool {
	reads := map[string]bool{}
	for _, path := range s.before().Reads {
		reads[path] = true
	}
	for _, file := range s.Source.Files { // a build that fails may not reach them all
		reads[file.Path] = true
	}
	return func(path string) bool { return reads[path] }
}

// readBy gives the changes in place to the files that a site's build reads.
func (p *plan) readBy(s *site) []change {
	reads := s.reads()
	return slices.DeleteFunc(slices.Clone(p.made), func(c change) bool { return !reads(c.file().Path) })
}

// breaking finds, by halves, the changes that each stop a build.
func (s *site) breaking(changes []change) []change {
	draft := &source.Draft{Edits: splice.ByFile(editsIn(changes)), Regenerate: s.before().Draft.Regenerate}
	if len(changes) == 0 || s.Source.Root.Build(draft).IsBuilt {
		return nil
	}
	if len(changes) == 1 {
		return changes
	}
	half := len(changes) / 2
	return slices.Concat(s.breaking(changes[:half]), s.breaking(changes[half:]))
}

package pipeline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// site is what must build right by itself, and may keep a patch for that: a root, or a kustomization that one draws on.
type site struct {
	*unit
	// below are the sites that it draws on, at any depth. Each has a lower level.
	below   []*site
	level   int
	isLayer bool
	// isBlocked says that it has an error on which annotating writes nothing.
	isBlocked bool
	// standing is its build as the files have it, and bare that without any generated patch.
	standing, bare func() source.Output
	// resourcesBefore indexes [site.before].
	resourcesBefore func() map[identity]*manifest.Resource
	rolling         []*rollingPool
	// expected is nil until a proof needs it.
	expected *expectation

	drafted
}

// drafted is what the latest draft of the plan has for a site.
type drafted struct {
	// built is its output from what is planned below it.
	built source.Output
	// changes are those to its groups.
	changes []change
	// lacking are the edits that this output needs, and edits those of them that its patch makes.
	lacking, edits []splice.Edit
	patch          source.Patch
	// joined are the writes to the places that it has a share of.
	joined []*source.Writes
	// isLeft says that its present patch stays, whatever that holds.
	isLeft bool
	// standIn does what the function does in its real build. mendsFunction says
	// that its patch has edits which only the work of a function below calls for.
	standIn       []source.Part
	mendsFunction bool
}

func newSite(u *unit) *site {
	buildOnce := func(draft *source.Draft) func() source.Output {
		return sync.OnceValue(func() source.Output { return u.Source.Redraft(draft) })
	}
	s := &site{unit: u, standing: buildOnce(&source.Draft{}), bare: buildOnce(&source.Draft{Regenerate: true})}
	s.resourcesBefore = sync.OnceValue(func() map[identity]*manifest.Resource { return byIdentity(s.before().Resources) })
	return s
}

func sitesBySource(sites []*site) map[*source.Unit]*site {
	of := map[*source.Unit]*site{}
	for _, s := range sites {
		of[s.Source] = s
	}
	return of
}

func (p *plan) findSites(roots []verdict) {
	var units []*source.Unit
	of := map[*source.Unit]*site{}
	for _, root := range roots {
		s := newSite(root.unit)
		s.isBlocked = root.isBlocked()
		s.rolling = root.rolling
		of[root.Source] = s
		units = append(units, root.Source)
	}
	p.layers = source.LayersOf(units)
	for _, layer := range p.layers {
		s := newSite(p.newUnit(layer))
		s.isLayer = true
		isOpen := func(root *source.Unit) bool { return !of[root].isBlocked }
		s.isBlocked = s.badConfig != nil || !slices.ContainsFunc(layer.StandsFor, isOpen)
		of[layer] = s
	}
	units = append(units, p.layers...)
	// What draws on a layer draws on all of that layer's too.
	slices.SortStableFunc(units, func(a, b *source.Unit) int { return cmp.Compare(len(a.Layers), len(b.Layers)) })
	for _, u := range units {
		s := of[u]
		for _, layer := range u.Layers {
			if lower := of[layer]; lower != nil {
				s.below = append(s.below, lower)
				s.level = max(s.level, lower.level+1)
			}
		}
		p.sites = append(p.sites, s)
	}
}

func (p *plan) levels() (levels [][]*site) {
	for _, s := range p.sites {
		for len(levels) <= s.level {
			levels = append(levels, nil)
		}
		levels[s.level] = append(levels[s.level], s)
	}
	return levels
}

// before is the build that a write must not harm. Where a stale patch stops that, it is the one without.
func (s *site) before() source.Output {
	if standing := s.standing(); standing.IsBuilt {
		return standing
	}
	return s.bare()
}

// writes are those that give it its patch, if it gets one.
func (s *site) writes() source.Writes {
	if s.isLeft {
		return source.Writes{}
	}
	return writesOf([]*site{s})
}

func (s *site) patchTitle() string { return cmp.Or(s.patch.Title, "its generated patch") }

func (s *site) isSlow() bool { return s.Source.IsSlow() }

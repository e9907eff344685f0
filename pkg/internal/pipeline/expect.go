package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// expectation is a site's bare build, piped through the function. It owes nothing to the plan.
type expectation struct {
	bare map[identity]*manifest.Resource
	// edits are the function's, and blocks says what is known of each block of figures.
	edits  map[identity][]splice.Edit
	blocks map[block]certainty
	// takesAny says that no figure is held to it.
	takesAny bool
}

// block is the annotations of a group, or the tags of its pool.
type block struct {
	resource identity
	pointer  string
}

// certainty is what can be said of the figures that a group should have.
type certainty int

const (
	// unknown figures cannot be shown to be right, so they may not change.
	unknown certainty = iota
	known
	// deferred figures are settled, and proved, further up or by the function.
	deferred
)

// expected is one group's share of an expectation.
type expected struct {
	of        *source.Unit
	blocks    []manifest.Target
	certainty certainty
	edits     []splice.Edit
}

func (p *plan) expect(sites []*site) {
	sites = slices.DeleteFunc(sites, func(s *site) bool { return s.expected != nil })
	parallel.Each(sites, func(s *site) {
		s.expected = &expectation{
			bare: byIdentity(s.bare().Resources), takesAny: p.keepsNoPatch(s),
			edits: map[identity][]splice.Edit{}, blocks: map[block]certainty{},
		}
	})
	var drafts []*unit
	of := sitesBySource(sites)
	for _, s := range sites {
		if s.Source.IsBuilt && !p.keepsNoPatch(s) {
			drafts = append(drafts, s.inEveryNamespace())
		}
	}
	expectedOf := func(u *unit, g *fleet.Group) expected { return of[u.Source].expectedOf(u, g) }
	for _, e := range eachGroup(p, drafts, expectedOf) {
		of[e.of].expected.add(e)
	}
}

// inEveryNamespace reads the groups that onlyNamespace leaves out too, since they take over the figures of their files.
func (s *site) inEveryNamespace() *unit {
	settings := *s.settings
	settings.Read.OnlyNamespace = ""
	return unitOf(s.Source, s.bare().Resources, &settings)
}

// expectedOf takes a skipped group like any other, for the same reason.
func (s *site) expectedOf(u *unit, g *fleet.Group) expected {
	d := g.Declared
	e := expected{of: u.Source, blocks: []manifest.Target{d.Target.Below("metadata", "annotations")}}
	if d.Pool != nil && d.Pool.Resource != nil {
		e.blocks = append(e.blocks, tagsOf(d.Pool))
	}
	u.predictNode(g)
	switch {
	case u.leavesToFunction(d), g.Node == nil && s.isLayer:
		e.certainty = deferred
	case g.Node != nil:
		u.reconcile(g)
		e.certainty = known
		e.edits = editsOf(g)
	}
	return e
}

func (x *expectation) add(e expected) {
	for _, target := range e.blocks {
		at := block{resource: identityOf(target.Resource.Unfilled()), pointer: manifest.Pointer(target.Path...)}
		x.blocks[at] = e.certainty
	}
	for _, edit := range e.edits {
		id := identityOf(edit.Resource)
		x.edits[id] = append(x.edits[id], edit)
	}
}

func (x *expectation) certaintyOf(at block) certainty {
	if x.takesAny {
		return deferred
	}
	return x.blocks[at]
}

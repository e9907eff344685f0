// Package bundle resolves references: within the referrer's own unit, and else in the units that are deployed beside it.
package bundle

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Unit is a unit of the source, with its variables filled in.
type Unit struct {
	Source *source.Unit
	// Resources are those of its files, if it has failed.
	Resources []*manifest.Resource
}

// Bundle is the units of one reading. It is safe for concurrent use.
type Bundle struct {
	// parts has the units in order, and partOf the one that holds each resource, where there are several.
	parts  []*part
	partOf map[*manifest.Resource]*part
	// offers is what each unit offers to the others.
	offers map[offered]*offers
	// classes has those of every unit, to suggest a name from.
	classes *set

	// mu guards the sets, which divide themselves as they are asked.
	mu sync.Mutex
	// conflicts and duplicates cache the comparison of a set's members, and the search for duplicate keys.
	conflicts  parallel.Memo[*set, *manifest.Resource]
	duplicates parallel.Memo[*manifest.Resource, *finding.Finding]
}

// part is an indexed unit.
type part struct {
	*source.Unit
	index
	// originals has what its resources were made from, where there are several units.
	originals map[*manifest.Resource]bool
	// roots has the part itself for a root, those that it stands for if it is their files, and else none.
	roots []*part
}

// New indexes the units that are deployed. Drafts are units that only might be: they may refer
// to what is deployed, and nothing else refers to them.
func New(deployed, drafts []*Unit) *Bundle {
	b := &Bundle{offers: map[offered]*offers{}}
	if len(deployed)+len(drafts) > 1 {
		b.partOf = map[*manifest.Resource]*part{}
	}
	built := map[*source.Unit]*part{}
	for _, u := range deployed {
		built[u.Source] = b.add(u)
		b.offer(built[u.Source], u.Resources)
	}
	for _, u := range drafts {
		p := b.add(u)
		for _, root := range u.Source.StandsFor {
			p.roots = append(p.roots, built[root])
		}
	}
	return b
}

func (b *Bundle) add(u *Unit) *part {
	p := &part{Unit: u.Source, index: index{}, originals: map[*manifest.Resource]bool{}}
	p.add(u.Resources)
	b.parts = append(b.parts, p)
	if p.Root != nil {
		p.roots = []*part{p}
	}
	if b.partOf == nil {
		return p
	}
	for _, r := range u.Resources {
		p.originals[originalOf(r)] = true
		// A root that has failed may share a file with the unit that reads it.
		if b.partOf[r] == nil || p.Failure == nil {
			b.partOf[r] = p
		}
	}
	return p
}

// originalOf gives a resource as it was parsed, which every build of it shares.
func originalOf(r *manifest.Resource) *manifest.Resource { return r.InFile().Unfilled() }

// own gives the unit that holds a resource.
func (b *Bundle) own(r *manifest.Resource) *part {
	return cmp.Or(b.partOf[r], b.partOf[r.Unpatched], b.parts[0])
}

// OfKind lists the resources of one kind, in input order.
func (b *Bundle) OfKind(group, kind string) (resources []*manifest.Resource) {
	for _, p := range b.parts {
		if p.Failure == nil {
			resources = append(resources, p.index[groupKind{group: group, kind: kind}].all()...)
		}
	}
	return resources
}

// Beside lists the resources of one kind that are in a resource's own unit. Plain files must share its folder.
func (b *Bundle) Beside(r *manifest.Resource, group, kind string) []*manifest.Resource {
	own := b.own(r)
	isApart := func(other *manifest.Resource) bool {
		return own.Root == nil && filepath.Dir(other.File) != filepath.Dir(r.File)
	}
	return slices.DeleteFunc(slices.Clone(own.index[groupKind{group: group, kind: kind}].all()), isApart)
}

// Resolve gives the resource that a reference means, or else the reason.
func (b *Bundle) Resolve(ref Ref) (*manifest.Resource, *finding.Finding) {
	nearest, broken := b.nearest(ref)
	if broken != nil {
		return nil, new(unbuilt(ref, broken))
	}
	if nearest == nil {
		return nil, new(b.missing(ref))
	}
	found := nearest.members[0]
	if other := b.conflictIn(nearest); other != nil {
		return nil, new(b.ambiguous(ref, found, other))
	}
	if problem := b.Unreadable(found); problem != nil {
		return nil, problem
	}
	return found, nil
}

// Unreadable gives the reason that nothing can be derived from a resource, or nil.
func (b *Bundle) Unreadable(r *manifest.Resource) *finding.Finding {
	return b.duplicates.Get(r, (*manifest.Resource).DuplicateKey)
}

// nearest gives the resources that have the best claim, or else the root, broken or in doubt, that would give the answer.
func (b *Bundle) nearest(ref Ref) (found *set, broken *source.Unit) {
	b.mu.Lock()
	defer b.mu.Unlock()
	own := b.own(ref.At.Resource())
	found = own.lookup(ref)
	switch {
	case found == nil:
		return b.elsewhere(ref, own)
	case own.roots == nil:
		return b.besideRoots(ref, own, found), nil
	}
	return found, nil
}

// conflictIn gives a member that differs from the first, or nil if all are copies of one resource.
func (b *Bundle) conflictIn(s *set) *manifest.Resource {
	if len(s.members) == 1 {
		return nil
	}
	return b.conflicts.Get(s, func(s *set) *manifest.Resource {
		for _, other := range s.members[1:] {
			if !b.agree(s.members[0], other) {
				return other
			}
		}
		return nil
	})
}

// agree also compares what the two refer to, since two classes with one text may have different templates.
func (b *Bundle) agree(x, y *manifest.Resource) bool {
	if b.own(x) == b.own(y) && (x.Namespace != y.Namespace || x.Name != y.Name) || !sameSpec(x, y) {
		return false
	}
	targets := map[string]*manifest.Resource{}
	for _, ref := range refsIn(x.Get("spec")) {
		targets[ref.At.Path()] = b.first(ref)
	}
	for _, ref := range refsIn(y.Get("spec")) {
		if !sameSpec(targets[ref.At.Path()], b.first(ref)) {
			return false
		}
	}
	return true
}

func (b *Bundle) first(ref Ref) *manifest.Resource {
	if found, _ := b.nearest(ref); found != nil {
		return found.members[0]
	}
	return nil
}

func sameSpec(x, y *manifest.Resource) bool {
	return x == y || x != nil && y != nil && x.Get("spec").Equal(y.Get("spec"))
}

package source

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Repository is the units of a tree. They can be built again as some writes would leave them.
type Repository struct {
	// Tree is nil for a pipe.
	Tree *Tree
	// Units has the files that stand outside every root, and then the roots.
	Units []*Unit
	// searchOf gives the search that made them, for any state of the tree, and found is its end.
	searchOf func(*Tree) Search
	found    *graph
}

// Open finds and builds the roots of a tree.
func Open(tree *Tree, searchOf func(*Tree) Search) *Repository {
	found := searchOf(tree).settled()
	return &Repository{Tree: tree, Units: found.units(), searchOf: searchOf, found: found}
}

// After stages writes in memory, and builds again from those bytes, as a deployer would. It gives each root
// and layer that the writes may change, with what it becomes, or with nil if it is no longer found.
func (r *Repository) After(w Writes, layers []*Unit) (map[*Unit]*Unit, error) {
	tree, err := r.Tree.with(w)
	if err != nil {
		return nil, err
	}
	roots := r.Units[1:]
	search := r.searchOf(tree)
	search.Regenerate = false
	search.Progress = nil
	search.before = r.found
	search.untouched = slices.DeleteFunc(slices.Clone(roots), tree.changes)
	search.Manifests = slices.Clone(search.Manifests)
	for i, file := range search.Manifests {
		search.Manifests[i] = cmp.Or(tree.found[file.Path], file)
	}
	rebuilt := search.Units()[1:]

	after := map[*Unit]*Unit{}
	successors := successorsOf(slices.Concat(roots, layers), slices.Concat(rebuilt, findLayers(rebuilt)))
	for _, u := range roots {
		if next := successors[u]; next == nil || next.Draft != u.Draft {
			after[u] = next
		}
	}
	touched := slices.DeleteFunc(slices.Clone(layers), func(l *Unit) bool { return !tree.changes(l) })
	parallel.Each(touched, func(l *Unit) {
		if next := successors[l]; next != nil {
			next.build(&Draft{})
		}
	})
	for _, l := range touched {
		after[l] = successors[l]
	}
	return after, nil
}

// buildKey is the same for two roots whose declaration is one and the same.
type buildKey struct {
	id, file string
	resource *manifest.Resource
}

func (u *Unit) buildKey() buildKey {
	return buildKey{id: u.ID, file: u.declaration.File, resource: u.declaration.Resource}
}

// successorsOf pairs the units of two searches. Namesakes in one file are paired in order.
func successorsOf(earlier, later []*Unit) map[*Unit]*Unit {
	type key struct{ id, file string }
	keyOf := func(u *Unit) key { return key{id: u.ID, file: u.Place.Resource.File} }
	waiting := map[key][]*Unit{}
	for _, u := range later {
		waiting[keyOf(u)] = append(waiting[keyOf(u)], u)
	}
	successors := map[*Unit]*Unit{}
	for _, u := range earlier {
		if candidates := waiting[keyOf(u)]; len(candidates) > 0 {
			successors[u] = candidates[0]
			waiting[keyOf(u)] = candidates[1:]
		}
	}
	return successors
}

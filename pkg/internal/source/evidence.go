package source

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Evidence is what the repository says about the source of one declaration, in the files and the roots built so far.
type Evidence struct {
	graph *graph
	lead  *lead
}

// Reference names a resource that defines a source. With no namespace, it may be in any.
type Reference struct{ Group, Kind, Namespace, Name string }

// Fill replaces the variables that the command gives a value.
func (e Evidence) Fill(text string) string { return e.graph.Vars.Fill(text) }

// All gives every definition, in whichever cluster.
func (e Evidence) All(ref Reference) (all []*manifest.Resource) {
	for _, definition := range e.definitions(ref) {
		all = append(all, definition.Resource)
	}
	return all
}

// Likeliest gives the definitions that the declaration's cluster may have. There are several if that is a toss-up.
func (e Evidence) Likeliest(ref Reference) (likeliest []*manifest.Resource) {
	best := 0
	for _, definition := range e.definitions(ref) {
		switch score := e.likelihoodOf(definition); {
		case score > best:
			likeliest = []*manifest.Resource{definition.Resource}
			best = score
		case score == best:
			likeliest = append(likeliest, definition.Resource)
		}
	}
	return likeliest
}

// MayBePatched reports whether a definition is as its file has it only because a root that patches its kind has failed.
func (e Evidence) MayBePatched(definition *manifest.Resource) bool {
	failedToPatch := func(u *Unit) bool { return u.Failure != nil && u.patches(definition) }
	return definition.Original == nil && (slices.ContainsFunc(e.graph.failed, failedToPatch) || slices.ContainsFunc(e.graph.earlierRoots, failedToPatch))
}

// definitions has a resource as its file has it only if no root builds it.
func (e Evidence) definitions(ref Reference) []located {
	key := kindAndName{kind: ref.Kind, name: ref.Name}
	all := withoutBuilt(slices.Concat(e.graph.earlier[key], e.graph.index[key]))
	return slices.DeleteFunc(all, func(l located) bool {
		inNamespace := l.MayBeIn(ref.Namespace) || manifest.IsPlaceholder(l.Namespace+ref.Namespace)
		return l.Group != ref.Group || !inNamespace
	})
}

// likelihoodOf prefers what the same outermost root deploys to the same cluster, and then the closest folder.
// Being built counts for nothing: the files of a cluster that is pinned are built by no root.
func (e Evidence) likelihoodOf(definition located) int {
	const sameAncestor, sameRoute = 2000, 1000 // either outweighs any depth of folders
	from := located{Resource: e.lead.Resource, unit: e.lead.parent}
	nearness := manifest.Nearness(definition.outermostFile(), from.outermostFile())
	switch {
	case definition.unit.onwardRoute() != from.unit.onwardRoute():
		return nearness
	case definition.unit != nil && from.unit != nil && definition.unit.Ancestor().ID == from.unit.Ancestor().ID:
		return sameAncestor
	}
	return sameRoute + nearness
}

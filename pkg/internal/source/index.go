package source

import (
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// index finds what a deployer reads from its cluster, such as a ConfigMap, among the files and the roots.
type index map[kindAndName][]located

type kindAndName struct{ kind, name string }

// located is a resource and the unit that built it, which is nil for a file as it stands.
type located struct {
	*manifest.Resource
	unit *Unit
}

// query is what a deployer asks for.
type query struct{ kind, namespace, name string }

func (x index) add(unit *Unit, resources []*manifest.Resource) {
	for _, r := range resources {
		key := kindAndName{kind: r.Kind, name: r.Name}
		x[key] = append(x[key], located{Resource: r, unit: unit})
	}
}

// withoutBuilt keeps a resource as its file has it only if no root builds it.
func withoutBuilt(all []located) []located {
	isBuilt := map[*manifest.Resource]bool{}
	for _, l := range all {
		isBuilt[l.Original] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(l located) bool { return isBuilt[l.Resource] })
}

// nearest prefers what the same outermost root leads to, then what is built, then the closest file.
func (x index) nearest(q query, from located) Answer {
	var best Answer
	bestScore := -1
	for _, candidate := range withoutBuilt(x[kindAndName{kind: q.kind, name: q.name}]) {
		if !candidate.MayBeIn(q.namespace) || candidate.unit.isInAnotherClusterThan(from) {
			continue
		}
		isInDoubt := candidate.unit != nil && candidate.unit.GapOf(ChangesNodes) != nil
		switch score := candidate.closenessTo(from); {
		case score > bestScore:
			best = Answer{Resource: candidate.Resource, IsUnclear: isInDoubt}
			bestScore = score
		case score == bestScore:
			best.IsUnclear = best.IsUnclear || isInDoubt || !readAlike(candidate.Resource, best.Resource)
		}
	}
	if best.IsUnclear {
		return Answer{IsUnclear: true}
	}
	return best
}

func (a Answer) isLike(other Answer) bool {
	return a.IsUnclear == other.IsUnclear && readAlike(a.Resource, other.Resource)
}

// readAlike reports whether a deployer would make the same of two resources. Either may be nil.
func readAlike(a, b *manifest.Resource) bool {
	switch {
	case a == nil || b == nil || a == b:
		return a == b
	case a.Kind == "Secret":
		return slices.Equal(SecretKeys(a), SecretKeys(b))
	}
	return a.Get("data").Equal(b.Get("data")) && a.Get("spec").Equal(b.Get("spec"))
}

// SecretKeys is all that may be read of a Secret.
func SecretKeys(secret *manifest.Resource) []string {
	keys := secret.Get("data").TextMap()
	maps.Copy(keys, secret.Get("stringData").TextMap())
	return slices.Sorted(maps.Keys(keys))
}

// isInAnotherClusterThan takes the declaration of a deployer, which reads only the cluster that it stands in.
// The unit is nil for a file as it stands.
func (u *Unit) isInAnotherClusterThan(from located) bool {
	switch {
	case u == nil:
		return false
	case u.onwardRoute() != from.unit.onwardRoute():
		return true
	case u.sharesAncestorWith(from):
		return false
	}
	if theirs := u.Ancestor(); theirs.IsBootstrap() {
		return !Within(theirs.Folder, RealPath(from.outermostFile()))
	}
	isAnotherVersion := from.unit != nil && slices.Contains(u.Files, from.InFile().Source)
	return isAnotherVersion
}

// sharesAncestorWith holds across the rounds of a search, which each have units of their own.
func (u *Unit) sharesAncestorWith(from located) bool {
	theirs := u.Ancestor()
	if from.unit != nil {
		return theirs.ID == from.unit.Ancestor().ID
	}
	return theirs.isDeclared() && theirs.declaration.Resource.InFile().Root().Place().String() == from.InFile().Root().Place().String()
}

func (l located) closenessTo(from located) int {
	const sameAncestor, built = 2000, 1000 // either outweighs any depth of folders
	score := manifest.Nearness(l.File, from.File)
	switch {
	case l.unit == nil:
		return score
	case l.unit.sharesAncestorWith(from):
		return score + sameAncestor
	}
	return score + built
}

// outermostFile declares the outermost root that leads to the resource, or else holds the resource.
func (l located) outermostFile() string {
	if l.unit == nil {
		return l.File
	}
	return l.unit.Ancestor().Place.Resource.File
}

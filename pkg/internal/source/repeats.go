package source

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// markRepeats finds what a root builds that another one really deploys.
func markRepeats(units []*Unit) {
	earlier := map[object][]*Unit{}
	declaredIn := map[string][]*Unit{}
	for _, u := range units {
		u.Repeats = map[*manifest.Resource]bool{}
		if u.isDeclared() {
			u.markDeployedTwice(earlier)
			declaredIn[u.Folder] = append(declaredIn[u.Folder], u)
		}
	}
	for _, u := range units {
		if !u.isDeclared() {
			u.markGathered(declaredIn)
			if u.completesRepeats() {
				clear(u.Repeats)
			}
		}
	}
}

// object is a resource of a file, under one name.
type object struct {
	original        *manifest.Resource
	namespace, name string
}

// markDeployedTwice finds what an earlier root gives the same cluster. It adds the rest to what is earlier.
func (u *Unit) markDeployedTwice(earlier map[object][]*Unit) {
	compared := map[*Unit]bool{u: true}
	for _, r := range u.Resources {
		key := object{original: r.InFile(), namespace: r.Namespace, name: r.Name}
		for _, other := range earlier[key] {
			sameDestination := u.route == other.route && u.Destination == other.Destination
			if !compared[other] && sameDestination && inOneCluster(u.Ancestor(), other.Ancestor()) {
				compared[other] = true
				u.markIfAlike(u.sharedWith(other, hasName))
			}
		}
		if !u.Repeats[r] {
			earlier[key] = append(earlier[key], u)
		}
	}
}

// markGathered finds what a root that nothing declares takes unchanged from the folders of those that are declared.
func (u *Unit) markGathered(declaredIn map[string][]*Unit) {
	for _, folder := range u.Includes {
		for _, other := range declaredIn[folder] {
			shared := u.sharedWith(other, hasNameOrItsFiles)
			if slices.Contains(u.Gathers, folder) {
				u.mark(shared) // any difference is the other's doing
			} else {
				u.markIfAlike(shared)
			}
		}
	}
}

// completesRepeats reports whether a root adds a template that what it gathers refers to, and so builds other nodes.
func (u *Unit) completesRepeats() bool {
	if len(u.Repeats) == 0 {
		return false
	}
	added := map[string]bool{}
	for _, r := range u.Resources {
		if !u.Repeats[r] && strings.HasPrefix(r.Kind, "AWS") {
			added[r.Name] = true
		}
	}
	refersToAdded := func(r *manifest.Resource) bool {
		return u.Repeats[r] && added[r.Get("spec", "template", "spec", "infrastructureRef", "name").Text()]
	}
	return slices.ContainsFunc(u.Resources, refersToAdded)
}

// twins are two builds of one resource.
type twins struct{ own, other *manifest.Resource }

// hasName is false for a name that is not filled in, since each root may give it another value.
func hasName(t twins) bool {
	isKnown := !manifest.IsPlaceholder(t.own.Name + t.own.Namespace)
	return isKnown && t.own.Name == t.other.Name && t.own.Namespace == t.other.Namespace
}

// hasNameOrItsFiles allows for a deployer that renames the other.
func hasNameOrItsFiles(t twins) bool {
	sameName := t.own.Name == t.other.Name || t.own.Name == t.own.InFile().Name
	sameNamespace := t.own.Namespace == t.other.Namespace || t.own.Namespace == t.own.InFile().Namespace
	return sameName && sameNamespace
}

func (u *Unit) sharedWith(other *Unit, isOne func(twins) bool) (shared []twins) {
	theirs := map[*manifest.Resource][]*manifest.Resource{}
	for _, r := range other.Resources {
		theirs[r.InFile()] = append(theirs[r.InFile()], r)
	}
	for _, r := range u.Resources {
		for _, twin := range theirs[r.InFile()] {
			if t := (twins{own: r, other: twin}); isOne(t) {
				shared = append(shared, t)
			}
		}
	}
	return shared
}

// markIfAlike marks all or none, since a group is another one if only its template differs.
func (u *Unit) markIfAlike(shared []twins) {
	differ := func(t twins) bool {
		return IsOfNodes(t.own) && !t.own.Get("spec").Equal(t.other.Get("spec"))
	}
	if !slices.ContainsFunc(shared, differ) {
		u.mark(shared)
	}
}

func (u *Unit) mark(shared []twins) {
	for _, t := range shared {
		u.Repeats[t.own] = true
	}
}

package source

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func foldersOf(units []*Unit) map[string]bool {
	folders := map[string]bool{}
	for _, u := range units {
		for _, folder := range u.Folders() {
			folders[folder] = true
		}
	}
	return folders
}

// outermost keeps the leads that build a folder, and that no other root includes or deploys.
func outermost(leads []*lead) []*lead {
	drawnOn := map[string]bool{}
	for _, u := range unitsOf(leads) {
		drawnOn[u.Folder] = drawnOn[u.Folder] || u.isDeclared()
		for _, folder := range u.Includes {
			drawnOn[folder] = true
		}
	}
	isCandidate := func(u *Unit) bool { return u.Folder != "" && (u.isDeclared() || !drawnOn[u.Folder]) }
	leads = slices.DeleteFunc(leads, func(l *lead) bool { return !slices.ContainsFunc(l.units, isCandidate) })
	holders := map[*manifest.File][]*Unit{}
	for _, u := range unitsOf(leads) {
		for _, file := range u.Files {
			holders[file] = append(holders[file], u)
		}
	}
	return slices.DeleteFunc(leads, func(l *lead) bool {
		isOther := func(holder *Unit) bool { return !slices.Contains(l.units, holder) }
		return l.Resource != nil && slices.ContainsFunc(holders[l.Resource.Source], isOther)
	})
}

// withoutDeployed drops what looked like a root, until a build revealed a resource that deploys it.
func withoutDeployed(units []*Unit) []*Unit {
	declared := slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool { return !u.isDeclared() })
	deployed := foldersOf(declared)
	for _, u := range units {
		for _, path := range u.Covers {
			deployed[path] = true
		}
	}
	return slices.DeleteFunc(units, func(u *Unit) bool { return !u.isDeclared() && deployed[u.Home] })
}

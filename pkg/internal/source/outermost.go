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

// declared names a declaration in its file, before and after any write.
type declared struct{ file, name string }

func (l *lead) declared() declared {
	if l.Resource == nil {
		return declared{file: l.File}
	}
	r := l.Resource.InFile()
	return declared{file: r.File, name: r.String()}
}

func (r *rounds) isDeployed(l *lead) bool { return r.deployed[l.declared()] }

// noteDeployed reports whether a declaration was followed as its file has it, though another root deploys it. That root
// may be one that only a chart's output declares. A kustomization matters only if it leads to more roots.
func (g *graph) noteDeployed() (isNews bool) {
	deployers := map[string][]*Unit{}
	hasChildren := map[*Unit]bool{}
	for _, u := range g.built {
		hasChildren[u.parent] = true
		if u.parent != nil && u.Ancestor().isDeclared() {
			for _, folder := range u.Folders() {
				deployers[folder] = append(deployers[folder], u)
			}
		}
	}
	for _, l := range g.leads {
		if l.parent != nil || g.isDeployed(l) {
			continue
		}
		var holders []*Unit
		if l.Resource != nil {
			for _, built := range g.known[l.Resource.InFile()] {
				holders = append(holders, built.parent)
			}
		} else if hasChildren[l.units[0]] {
			holders = deployers[l.units[0].Folder]
		}
		if slices.ContainsFunc(holders, func(u *Unit) bool { return !slices.Contains(l.units, u.Ancestor()) }) {
			g.deployed[l.declared()] = true
			isNews = true
		}
	}
	return isNews
}

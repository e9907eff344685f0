package source

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// markEditable tells each root which of its files are among the command's manifests.
// One that fails for what was left out has none, since its files are read as they stand.
func markEditable(roots []*Unit, manifests []*manifest.File) {
	isManifest := map[*manifest.File]bool{}
	for _, file := range manifests {
		isManifest[file] = true
	}
	for _, u := range roots {
		for _, file := range u.Files {
			if isManifest[file] && !u.FailsForGaps {
				u.Editable = append(u.Editable, file)
			}
		}
	}
}

// outsideRoots gives the unit of the files that no root accounts for.
func outsideRoots(roots []*Unit, manifests []*manifest.File) *Unit {
	inRoot, ofFailedRoots := map[*manifest.File]bool{}, map[*manifest.File]bool{}
	for _, u := range roots {
		for _, file := range u.Editable {
			inRoot[file] = true
		}
		if u.FailsForGaps {
			for _, file := range u.Files {
				ofFailedRoots[file] = true
			}
		}
	}
	var resources []*manifest.Resource
	for _, file := range manifests {
		if !inRoot[file] {
			resources = append(resources, file.Resources...)
		}
	}
	loose := Loose(resources)
	loose.ofFailedRoots = ofFailedRoots
	return loose
}

// AsTheyStand gives the editable files of the roots, as units of their own.
// Files are in one unit if a root joins them, as each overlay joins its files to those of its base.
func AsTheyStand(units []*Unit) []*Unit {
	rootsOf := map[*manifest.File][]*Unit{}
	for _, u := range units {
		for _, file := range u.Editable {
			rootsOf[file] = append(rootsOf[file], u)
		}
	}
	var standing []*Unit
	for _, u := range units {
		if joined := takeJoined(u, rootsOf); joined.Resources != nil {
			slices.SortFunc(joined.Resources, func(a, b *manifest.Resource) int { return cmp.Compare(a.Order, b.Order) })
			standing = append(standing, joined)
		}
	}
	return standing
}

// takeJoined removes from rootsOf every file that is joined to a root's, and gives them as a unit.
func takeJoined(u *Unit, rootsOf map[*manifest.File][]*Unit) *Unit {
	joined := Loose(nil)
	visited := map[*Unit]bool{}
	for waiting := []*Unit{u}; len(waiting) > 0; waiting = waiting[1:] {
		root := waiting[0]
		if visited[root] {
			continue
		}
		visited[root] = true
		joined.StandsFor = append(joined.StandsFor, root)
		for _, file := range root.Editable {
			if roots, isLeft := rootsOf[file]; isLeft {
				joined.Resources = append(joined.Resources, file.Resources...)
				waiting = append(waiting, roots...)
				delete(rootsOf, file)
			}
		}
	}
	return joined
}

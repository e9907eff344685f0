package source

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// with gives the tree as some writes would leave it. Nothing is stored.
func (t *Tree) with(w Writes) (*Tree, error) {
	next := &Tree{
		Ignored: t.Ignored, folders: t.folders, tops: t.tops, common: t.common, working: t.working, disk: t.disk,
		found: maps.Clone(t.found), staged: map[string][]byte{}, stagedIn: map[string]bool{},
	}
	for file, edits := range splice.ByFile(w.Edits) {
		edited, err := splice.Apply(file, edits)
		if err != nil {
			return nil, err
		}
		next.staged[file.Path] = edited.Bytes()
	}
	for _, file := range w.Files {
		path := RealPath(file.Path)
		next.staged[path] = file.Content
		next.stagedIn[filepath.Dir(path)] = true
	}
	for path, data := range next.staged {
		old := t.found[path]
		delete(next.found, path)
		if old == nil || data == nil {
			continue
		}
		file, err := manifest.Parse(old.Name, data)
		if err != nil {
			return nil, err
		}
		file.Path = path
		next.found[path] = file
	}
	return next, nil
}

// Added gives the names of the files that the staged writes put into a folder.
func (t *Tree) Added(folder string) (names []string) {
	if !t.stagedIn[folder] {
		return nil
	}
	for path := range t.staged {
		if filepath.Dir(path) == folder && !t.Has(path) {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

// changes reports whether the staged writes could change a root's build.
func (t *Tree) changes(u *Unit) bool {
	isStaged := func(path string) bool {
		_, ok := t.staged[path]
		return ok
	}
	// A build may have left out the patches that are generated there.
	hasStagedPatch := func(folder string) bool { return t.stagedIn[folder] }
	return slices.ContainsFunc(u.Reads, isStaged) || slices.ContainsFunc(u.Folders(), hasStagedPatch)
}

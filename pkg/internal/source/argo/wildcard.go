package argo

import (
	"path/filepath"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// wildcard stands in a guess for what a generator would have given. That may be any text, with slashes too.
const wildcard = "…"

// matching gives the names that a guess may stand for.
func matching(names []string, guess string) []string {
	return those(names, matchesFile(strings.ReplaceAll(guess, wildcard, "*")))
}

// guessedParts has one for each folder that the source may name, and one more for each override file that it may have there.
func (o *origin) guessedParts() (parts []source.Root) {
	for _, folder := range o.guessedFolders() {
		for _, name := range append(o.guessedNames(folder), "") {
			each := *o
			each.guessedName = name
			parts = append(parts, each.partIn(folder))
		}
	}
	return parts
}

// guessedFolders takes a path of which nothing is known for every folder only if the source may change a node.
func (o *origin) guessedFolders() []string {
	path := o.field.Get("path").Text()
	changesNodes := o.showsGroups() || o.field.Get(kustomizeType, "components").Len() > 0 || o.template.set.patchesSources()
	if !strings.Contains(path, wildcard) || strings.Trim(path, wildcard+"/.") == "" && !changesNodes {
		return []string{o.namedFolder()}
	}
	folders := []string{""}
	for _, name := range matching(o.listingOf(o.top).folders, path) {
		folders = append(folders, filepath.Join(o.top, name))
	}
	return folders
}

func (o *origin) guessedNames(folder string) (names []string) {
	if folder == "" || !strings.Contains(o.resource.Name, wildcard) {
		return nil
	}
	for _, child := range o.tree().Children(folder) {
		name := strings.TrimSuffix(strings.TrimPrefix(child.Name(), overridePrefix+"-"), overrideSuffix)
		if overrideOf(name) == child.Name() && !o.template.set.names[name] {
			names = append(names, name)
		}
	}
	return matching(names, wildcard+o.resource.Name)
}

// filesLike gives those that a name may stand for, from whichever folder.
func (o *object) filesLike(top, name string) (paths []string) {
	for _, file := range matching(o.listingOf(top).files, wildcard+strings.TrimLeft(name, "./")) {
		paths = append(paths, o.tree().Real(filepath.Join(top, file)))
	}
	return paths
}

package argo

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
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

// isBlind reports whether nothing is known of a guess's path.
func (o *origin) isBlind() bool {
	path := o.field.Get("path").Text()
	return strings.Contains(path, wildcard) && strings.Trim(path, wildcard+"/.") == ""
}

// guessedFolders has "" for all those that are of no note. A blind path is tried only in this repository, and if the source sets something.
func (o *origin) guessedFolders() []string {
	path := o.field.Get("path").Text()
	if !strings.Contains(path, wildcard) {
		return []string{o.namedFolder()}
	}
	folders := []string{""}
	if o.isBlind() && (o.setsNothing() || strings.Contains(o.field.Get("repoURL").Text(), wildcard)) {
		return folders
	}
	reachesOut := o.field.Get(helmType, "valueFiles").Contains(func(name string) bool { return strings.HasPrefix(name, "../") })
	for _, name := range matching(o.listingOf(o.top).folders, path) {
		folder := filepath.Join(o.top, name)
		if o.isOfNote(folder) || reachesOut && o.tree().Has(filepath.Join(folder, chart.Metadata)) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (o *origin) setsNothing() bool {
	hasComponents := o.field.Get(kustomizeType, "components").Len() > 0
	hasSettings := o.field.Get(helmType).Exists() || o.field.Get(pluginType).Exists()
	return !o.showsGroups() && !hasComponents && !hasSettings && !o.row.isPatchedBlindly
}

// filesInAnyChart gives the values files that a name may stand for, where the chart's folder is not known.
func (o *origin) filesInAnyChart(name string) (files []string) {
	listed := o.listingOf(o.top).files
	for _, file := range listed {
		if path.Base(file) == chart.Metadata {
			files = append(files, o.realPaths(matching(listed, path.Join(path.Dir(file), name)))...)
		}
	}
	return files
}

// isOfNote reports whether a folder, built with no settings, may give a node group or a deployer.
func (o *origin) isOfNote(folder string) bool {
	return o.notable.Get(folder, func(string) bool {
		plain := &application{object: o.object, resource: o.resource, specs: o.specs}
		bare := &origin{application: plain, steps: o.steps, top: o.top, folder: o.tree().Real(folder), settings: setting{{}}}
		return !bare.discovered().Outline().IsIdle
	})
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

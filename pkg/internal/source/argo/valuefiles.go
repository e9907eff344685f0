package argo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// valueFiles gives the real paths in order. A pattern leaves out the files that are also named, and each counts where it first stands.
func (o *origin) valueFiles() (paths []string) {
	entries := o.settings.get(helmType, "valueFiles").field().Items()
	named := make([]string, len(entries))
	for i, entry := range entries {
		named[i] = o.pathOf(entry)
	}
	for i, entry := range entries {
		for _, path := range o.filesAt(named[i], entry) {
			isNamedElsewhere := path != named[i] && slices.Contains(named, path)
			if !isNamedElsewhere && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (o *origin) filesAt(path string, entry manifest.Field) (files []string) {
	switch {
	case path == "" && o.folder == "" && o.isBlind() && !o.isElsewhere:
		return o.filesInAnyChart(entry.Text())
	case path == "":
		return nil
	case strings.Contains(path, wildcard):
		return o.realPaths(matching(o.listingOf(o.top).files, strings.Join(source.Steps(o.top, path), "/")))
	case strings.ContainsAny(strings.TrimPrefix(path, o.top), "*?["):
		pattern := strings.Join(source.Steps(o.top, path), "/")
		o.collect(o.top, pattern, entry, func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) })
		matches, _ := doublestar.Glob(os.DirFS(o.top), pattern) // a malformed one matches nothing
		files = o.realPaths(matches)
	case o.tree().Has(path):
		files = []string{path}
	}
	if files == nil && !o.settings.get(helmType, "ignoreMissingValueFiles").isOn() {
		o.Fail(entry.Place(), "the values file %s does not exist", entry.Text())
	}
	return files
}

// realPaths takes names that are relative to the repository's top.
func (o *origin) realPaths(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, o.tree().Real(filepath.Join(o.top, name)))
	}
	return paths
}

var hasScheme = source.Pattern(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)

// pathOf takes the name of a values file. It gives "" for one that the tree does not have as Argo CD would, and the faults say why.
func (o *origin) pathOf(entry manifest.Field) string {
	name, from := entry.Text(), o.folder
	if strings.HasPrefix(name, "$") && o.isAmongSeveral() {
		ref, rest, _ := strings.Cut(name[1:], "/")
		if !o.isLent(ref, entry) {
			return ""
		}
		name = "/" + rest
	} else if o.isElsewhere {
		return ""
	}
	name = o.expand(name)
	if strings.HasPrefix(name, "/") {
		from = o.top
	}
	path := o.tree().Real(filepath.Join(from, filepath.FromSlash(name)))
	switch {
	case from == "": // the chart's folder is not known
	case hasScheme().MatchString(name):
		o.Lack(source.ChangesNodes, source.Shared(entry.Place(), "a values file at %s// is not fetched", hasScheme().FindString(name)))
	case manifest.IsPlaceholder(name):
		o.Lack(source.ChangesNodes, source.Shared(entry.Place(), "the name of a values file has a variable; give that with --var"))
	case !source.Within(o.top, path):
		o.Fail(entry.Place(), "the values file %s is outside the repository", entry.Text())
	default:
		return path
	}
	return ""
}

// isLent reports whether the source with a ref is this tree.
func (o *origin) isLent(ref string, entry manifest.Field) bool {
	lenders := slices.DeleteFunc(o.spec().Get("sources").Items(), func(other manifest.Field) bool { return other.Get("ref").Text() != ref })
	if len(lenders) != 1 {
		o.Fail(entry.Place(), "one source must have the ref %s, and %d have", ref, len(lenders))
		return false
	}
	ownership, _ := o.ownershipOf(lenders[0], "targetRevision", o.row)
	if !ownership.IsOurs() {
		o.Lack(source.ChangesNodes, source.Shared(entry.Place(), "its values are in the source %s, and %s", ref, ownership.Objection))
	}
	return ownership.IsOurs()
}

package argo

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// directory is a source whose files are deployed as they stand.
type directory struct {
	*origin
	recurses, takesAnyName bool
	// include is "" for all, and exclude for none.
	include, exclude string
	outline          source.Outline
}

func (o *origin) directory(settings setting) *directory {
	d := &directory{origin: o, include: settings.get("include").text(), exclude: settings.get("exclude").text()}
	d.recurses = settings.get("recurse").isOn()
	d.takesAnyName = settings.get("disableExtensionFilter").isOn()
	return d.scan()
}

// wholeFolder has all that a plugin may read.
func (o *origin) wholeFolder() *directory { return (&directory{origin: o, recurses: true}).scan() }

func (d *directory) scan() *directory {
	d.outline = source.Outline{Folder: d.folder, IsIdle: true}
	d.addFolder(d.folder)
	d.outline.IsIdle = d.outline.IsIdle && !d.outline.MentionsGroups && d.outline.Strays == nil
	d.outline.Foreseen = d.Faults
	return d
}

func (d *directory) addFolder(folder string) {
	names := d.tree().Added(folder)
	isFolder := map[string]bool{}
	for _, child := range d.tree().Children(folder) {
		names = append(names, child.Name())
		isFolder[child.Name()] = child.IsDir()
	}
	slices.Sort(names)
	for _, name := range names {
		switch path := filepath.Join(folder, name); {
		case name == ".git":
		case !isFolder[name] && d.takes(path):
			d.addFile(path)
		case isFolder[name] && d.recurses:
			d.addFolder(path)
		}
	}
}

func (d *directory) takes(path string) bool {
	below := strings.Join(source.Steps(d.folder, path), "/")
	isManifest := slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, filepath.Ext(path))
	isExcluded := d.exclude != "" && matches(d.exclude, below)
	isIncluded := d.include == "" || matches(d.include, below)
	return (isManifest || d.takesAnyName) && isIncluded && !isExcluded
}

// matches takes a pattern in which * crosses a slash. One that is malformed matches nothing.
func matches(pattern, text string) (isMatch bool) {
	defer func() { _ = recover() }() // the library panics on some
	compiled, err := glob.Compile(pattern)
	return err == nil && compiled.Match(text)
}

const skipMarker = "+argocd:skip-file-rendering"

func (d *directory) addFile(written string) {
	path := d.tree().Real(written)
	text, err := d.textOf(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || d.tree().IsFolder(path) || source.HasAny(text, skipMarker):
		return
	case err != nil:
		d.FailOn(&manifest.Error{File: d.tree().NameOf(written), Err: err})
		return
	case filepath.Ext(written) == ".jsonnet":
		at := finding.Place{Resource: &finding.Resource{File: d.tree().NameOf(path)}, Line: 1}
		gap := source.Gap{Problem: source.At(at, "jsonnet is not evaluated"), MayHoldGroups: source.PatchShowsGroups(text)}
		d.outline.MentionsGroups = d.outline.MentionsGroups || gap.MayHoldGroups
		d.Add(gap)
		return
	}
	d.reads = append(d.reads, path)
	d.outline.IsIdle = d.outline.IsIdle && !d.Builder.Charts.Wants.In(text)
	if folder := filepath.Dir(written); folder != d.folder && !slices.Contains(d.outline.Includes, folder) {
		d.outline.Includes = append(d.outline.Includes, folder)
	}
	file, err := d.tree().Parse(path)
	if err != nil {
		d.outline.MentionsGroups = d.outline.MentionsGroups || source.TextShowsGroups(text)
		if filepath.Ext(written) == ".json" || resemblesResource(text) {
			d.FailOn(err)
		}
		return
	}
	d.addManifests(file, filepath.Dir(written))
}

func (d *directory) textOf(path string) ([]byte, error) {
	if file, err := d.tree().Parse(path); err == nil && d.tree().Contains(path) {
		return file.Text, nil
	}
	return d.tree().Read(path)
}

// resemblesResource is how Argo CD tells a broken manifest from a file that is none.
func resemblesResource(text []byte) bool {
	return source.HasAny(text, "apiVersion:") && source.HasAny(text, "kind:") && source.HasAny(text, "metadata:")
}

func (d *directory) addManifests(file *manifest.File, folder string) {
	if kustomize.IsGenerated(file) && kustomize.FileIn(d.tree(), folder) == "" {
		d.outline.Strays = append(d.outline.Strays, file)
		return
	}
	const advice = "list the file in directory.exclude"
	documents := documentsIn(file)
	isNoResource := func(document manifest.Field) bool { return document.Resource().Kind == "" || file.Templated }
	switch i := slices.IndexFunc(documents, isNoResource); {
	case i == 0 && !resemblesResource(file.Text):
		return
	case i >= 0:
		d.Fail(documents[i].Place(), "this is no Kubernetes resource, and Argo CD fails on it; %s", advice)
	}
	for _, r := range file.Resources {
		if r.Kind == "CapacityAnnotator" {
			d.Lack(source.StopsSome, source.At(r.Root().Place(), "Argo CD takes this file too, and cannot apply it; %s", advice))
		}
	}
	d.outline.MentionsGroups = d.outline.MentionsGroups || source.FileShowsGroups(file)
	d.outline.Files = append(d.outline.Files, file)
	d.outline.Values = append(d.outline.Values, file.Path)
}

func (d *directory) Outline() source.Outline { return d.outline }
func (*directory) Layers() []source.Root     { return nil }

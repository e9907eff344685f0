package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// isGeneratedEntry goes by the path in one of the layer's patches. It also takes an entry whose file was deleted.
func (l *Layer) isGeneratedEntry(name string) bool {
	name = filepath.Clean(name)
	if !strings.HasPrefix(name, source.PatchFilePrefix) || !strings.HasSuffix(name, ".patch.yaml") || filepath.Base(name) != name {
		return false
	}
	path := filepath.Join(l.folder, name)
	file, err := l.builder.Tree.Parse(path)
	return !source.Exists(path) || err == nil && IsGenerated(file)
}

func (l *Layer) isGenerated(entry manifest.Field) bool {
	return l.isGeneratedEntry(entry.Get("path").Text())
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9-]+`)

// longestStem keeps a file's name within what file systems allow.
const longestStem = 100

// stemsOf names each part's file after its resource. A lone group's file needs no such name.
func stemsOf(parts []source.Part) (stems []string) {
	var plain []int
	for i, part := range parts {
		t := part.Target
		words := strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(t.Namespace+" "+t.Name), "-"), "-")
		stems = append(stems, words[:min(len(words), longestStem)]+".")
		if t.Kind != "Cluster" && !strings.Contains(t.Namespace+t.Name, "$") {
			plain = append(plain, i)
		}
	}
	if len(plain) == 1 {
		stems[plain[0]] = ""
	}
	return stems
}

// freeName passes over the names that are taken, by another part or by a file or link of the user's.
func (l *Layer) freeName(stem string, taken map[string]bool) string {
	name := source.PatchFilePrefix + stem + "patch.yaml"
	for n := 2; taken[name] || !l.isGeneratedEntry(name) || isLink(filepath.Join(l.folder, name)); n++ {
		name = fmt.Sprintf("%s%s%d.patch.yaml", source.PatchFilePrefix, stem, n)
	}
	return name
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// store is the [Host] of a kustomization: a file for each part, and an entry for it in the patches.
func (l *Layer) store(parts []source.Part) source.Patch {
	tree := l.builder.Tree
	var entries []syntax.Node
	var names []string
	wanted := map[string]bool{}
	for i, stem := range stemsOf(parts) {
		name := l.freeName(stem, wanted)
		wanted[name] = true
		names = append(names, name)
		entries = append(entries, entryOf("path", name, parts[i].Target))
	}
	removals := l.removals(wanted)
	patch := source.Patch{Writes: ListPatch(manifest.Target{Resource: l.at.Resource()}, "patches", l.isGenerated, entries)}
	for i, name := range names {
		patch.Writes.Files = append(patch.Writes.Files, rewrite(tree, filepath.Join(l.folder, name), parts[i].Text, removals)...)
	}
	patch.Writes.Files = append(patch.Writes.Files, removals...)
	patch.Obstacle = cmp.Or(l.obstacle(), tree.Reservation(patch.Writes))
	switch {
	case patch.Obstacle != nil:
	case slices.ContainsFunc(patch.Writes.Paths(), tree.Ignored.Has):
		patch.Obstacle = fmt.Errorf("its patch's file %w", source.ErrIgnored)
	case isLink(l.path) && !patch.Writes.IsEmpty():
		patch.Obstacle = errors.New("it is a link, so other folders may share its patches")
	}
	return patch
}

// obstacle says why the command does not reach the kustomization, or is nil.
func (l *Layer) obstacle() error {
	switch tree := l.builder.Tree; {
	case tree.InSubmodule(l.folder):
		return source.ErrSubmodule
	case !tree.IsNamed(l.folder):
		return fmt.Errorf("its folder %w", source.ErrNotNamed)
	case tree.Ignored.Has(l.path):
		return fmt.Errorf("its kustomization %w", source.ErrIgnored)
	}
	return nil
}

// rewrite keeps the file's preamble and line ends, and gives a new file the preamble of one which is removed.
// It gives nothing if the file has the text already, whatever its line ends.
func rewrite(tree *source.Tree, path, text string, removals []atomicfile.File) []atomicfile.File {
	file := atomicfile.File{Path: tree.NameOf(path)}
	var was []byte
	if old, err := tree.Parse(path); err == nil {
		file.Was = old.Data
		was = old.Text
	}
	preamble, exists := preambleOf(was)
	if !exists && removals != nil {
		preamble, _ = preambleOf(removals[0].Was)
	}
	content := preamble + text
	if strings.ReplaceAll(string(was), "\r\n", "\n") == content {
		return nil
	}
	if bytes.HasSuffix(was, []byte("\r\n")) {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	file.Content = []byte(content)
	return []atomicfile.File{file}
}

// removals are those of the folder's generated files that are not wanted.
func (l *Layer) removals(wanted map[string]bool) (files []atomicfile.File) {
	for _, child := range l.builder.Tree.Children(l.folder) {
		if child.Type().IsRegular() && !wanted[child.Name()] && l.isGeneratedEntry(child.Name()) {
			old, _ := l.builder.Tree.Parse(filepath.Join(l.folder, child.Name()))
			files = append(files, atomicfile.File{Path: old.Name, Was: old.Data})
		}
	}
	return files
}

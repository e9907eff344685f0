package kustomize

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// IsKustomization goes by a file's name.
func IsKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// FileIn gives the path of a folder's kustomization, or "".
func FileIn(tree *source.Tree, folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(folder, name); tree.Has(path) {
			return path
		}
	}
	return ""
}

// PatchFiles gives the real paths of the files that a kustomization uses as patches.
func PatchFiles(kustomization *manifest.File) (paths []string) {
	for _, document := range kustomization.Documents() {
		for _, entry := range patchEntries(document) {
			paths = append(paths, patchPath(filepath.Dir(kustomization.Name), entry))
		}
	}
	return paths
}

// patchEntries lists a kustomization's patches, of all three fields.
func patchEntries(at manifest.Field) (entries []manifest.Field) {
	for _, key := range []string{"patchesStrategicMerge", "patches", "patchesJson6902"} {
		entries = append(entries, at.Get(key).Items()...)
	}
	return entries
}

// patchPath gives "" for an inline patch.
func patchPath(folder string, entry manifest.Field) string {
	name := cmp.Or(entry.Get("path").Text(), entry.Text())
	if name == "" || strings.Contains(name, "\n") || strings.HasPrefix(name, "{") {
		return ""
	}
	return source.RealPath(filepath.Join(folder, name))
}

// IsGenerated reports whether a file is one of our patches.
func IsGenerated(file *manifest.File) bool {
	if !strings.HasPrefix(filepath.Base(file.Name), source.PatchFilePrefix) {
		return false
	}
	_, isMarked := preambleOf(file.Text)
	return isMarked
}

// preambleOf gives the comments, blank lines and --- that a formatter or a licence tool has put above our marker.
func preambleOf(text []byte) (preamble string, isMarked bool) {
	for line := range strings.Lines(string(text)) {
		bare := strings.TrimSpace(line)
		switch {
		case source.IsGeneratedText(line):
			return preamble, true
		case bare != "" && bare != "---" && bare[0] != '#':
			return "", false
		}
		preamble += strings.TrimRight(line, "\r\n") + "\n"
	}
	return "", false
}

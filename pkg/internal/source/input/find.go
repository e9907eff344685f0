package input

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
)

// candidate is a file that may hold manifests.
type candidate struct {
	path string
	// named says that the command line gave it.
	named bool
	// inChart says that it is one of a Helm chart's templates.
	inChart bool
	err     error
}

// finder lists each file once, however many paths and links lead to it.
type finder struct {
	found []candidate
	seen  map[string]int
}

func find(paths []string) []candidate {
	f := finder{seen: map[string]int{}}
	for _, path := range paths {
		f.visit(candidate{path: path, named: true})
	}
	return f.found
}

func (f *finder) visit(c candidate) {
	info, err := os.Stat(c.path)
	isFolder := err == nil && info.IsDir() && c.path != Stdin
	if !c.named && !isFolder && (!isManifestName(c.path) || err == nil && !info.Mode().IsRegular()) {
		return
	}
	identity := c.path
	if resolved, err := filepath.EvalSymlinks(c.path); err == nil && c.path != Stdin {
		identity, _ = filepath.Abs(resolved)
	}
	if i, ok := f.seen[identity]; ok {
		if !isFolder && c.named {
			f.found[i].named = true
		}
		return
	}
	f.seen[identity] = len(f.found)
	if isFolder {
		f.walk(c)
	} else {
		f.found = append(f.found, c)
	}
}

func (f *finder) walk(folder candidate) {
	entries, err := os.ReadDir(folder.path)
	folder.err = err
	if err != nil {
		f.found = append(f.found, folder)
	}
	if filepath.Base(folder.path) == "templates" && source.Exists(filepath.Join(folder.path, "..", "Chart.yaml")) {
		folder.inChart = true
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || deployers.ReadsHidden(entry.Name()) {
			f.visit(candidate{path: filepath.Join(folder.path, entry.Name()), inChart: folder.inChart})
		}
	}
}

func isManifestName(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) ||
		kustomize.IsKustomization(path)
}

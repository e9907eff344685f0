package argo

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// tree is the text of each file of a repository, by its path.
type tree map[string]string

func (files tree) paths() []string { return slices.Sorted(maps.Keys(files)) }

func (files tree) writeTo(t *testing.T, folder string) {
	for name, text := range files {
		path := filepath.Join(folder, name)
		harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		harness.Must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func (c checkout) read(t *testing.T) tree {
	files, folder := tree{}, os.DirFS(c.folder)
	harness.Must(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		files[path] = string(text)
		return err
	}))
	return files
}

// replace leaves no empty folder behind, as git leaves none.
func (c checkout) replace(t *testing.T, files tree) {
	entries, err := os.ReadDir(c.folder)
	harness.Must(t, err)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			harness.Must(t, os.RemoveAll(filepath.Join(c.folder, entry.Name())))
		}
	}
	files.writeTo(t, c.folder)
}

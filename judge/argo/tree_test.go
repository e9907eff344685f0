package argo

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// tree is the text of each file of a repository, by its path.
type tree map[string]string

func (files tree) paths() []string { return slices.Sorted(maps.Keys(files)) }

func (files tree) writeTo(t *testing.T, folder string) {
	for name, text := range files {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

func (c checkout) read(t *testing.T) tree {
	files, folder := tree{}, os.DirFS(c.folder)
	must(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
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
	must(t, err)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			must(t, os.RemoveAll(filepath.Join(c.folder, entry.Name())))
		}
	}
	files.writeTo(t, c.folder)
}

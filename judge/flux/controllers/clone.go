package controllers

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	sourcev1 "github.com/fluxcd/source-controller/api/v1"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// clone imitates source-controller's gitCheckout and validateSparseCheckoutPaths, in a new folder.
func (f Flux) clone(spec sourcev1.GitRepositorySpec) (string, error) {
	files, err := f.tracked(spec.RecurseSubmodules)
	if err != nil {
		return "", err
	}
	var sparse []string
	for _, folder := range spec.SparseCheckout {
		sparse = append(sparse, strings.TrimPrefix(folder, "./"))
	}
	if len(sparse) > 0 {
		files.SkipUnless(sparse)
	}
	clone, err := os.MkdirTemp(f.Scratch, "clone")
	if err != nil {
		return "", err
	}
	for _, file := range files.Entries {
		if file.SkipWorktree {
			continue
		}
		if err := copyEntry(f.Checkout, clone, file.Name); err != nil {
			return "", err
		}
	}
	for _, folder := range sparse {
		if _, err := os.Lstat(filepath.Join(clone, folder)); err != nil {
			return "", err
		}
	}
	return clone, nil
}

// tracked lists the checkout's files and links. A submodule that is not followed is an empty folder.
func (f Flux) tracked(followSubmodules bool) (*index.Index, error) {
	files := &index.Index{}
	checkout := os.DirFS(f.Checkout)
	err := fs.WalkDir(checkout, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if path == ".git" {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			files.Add(path)
			return nil
		}
		_, noSubmodule := fs.Stat(checkout, path+"/.git")
		if noSubmodule != nil || followSubmodules {
			return nil
		}
		files.Add(path)
		return fs.SkipDir
	})
	return files, err
}

package source

import (
	"iter"
	"os"
	"path/filepath"
)

// RealPath gives the one name of a file, which need not exist.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(RealPath(folder), filepath.Base(path))
	}
	return path
}

// FoldersUp gives a folder and those above it, as far as the root of its git repository.
func FoldersUp(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && !isGitRoot(folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
}

// Exists follows links.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsFolder follows links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// GitRootOf gives the root of the git repository that a folder is in, or "".
func GitRootOf(folder string) string {
	for above := range FoldersUp(folder) {
		if isGitRoot(above) {
			return above
		}
	}
	return ""
}

func isGitRoot(folder string) bool { return Exists(filepath.Join(folder, ".git")) }

// Within reports whether a path is a folder, or lies in it.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// holderOf gives the first of the folders that a path lies in, or "".
func holderOf(folders []string, path string) string {
	for _, folder := range folders {
		if Within(folder, path) {
			return folder
		}
	}
	return ""
}

// commonFolder gives the deepest folder that holds both.
func commonFolder(a, b string) string {
	for !Within(a, b) && a != filepath.Dir(a) {
		a = filepath.Dir(a)
	}
	return a
}

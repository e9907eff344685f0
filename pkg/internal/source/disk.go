package source

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
)

// disk remembers what the file system has said, since many roots ask of the same paths.
type disk struct {
	entries  parallel.Memo[string, entry]
	children parallel.Memo[string, []fs.DirEntry]
}

// entry is what a path leads to.
type entry struct {
	real             string
	exists, isFolder bool
}

func (d *disk) at(path string) entry {
	path, _ = filepath.Abs(path)
	return d.entries.Get(path, d.look)
}

func (d *disk) look(path string) entry {
	if folder := filepath.Dir(path); folder != path {
		path = filepath.Join(d.at(folder).real, filepath.Base(path))
	}
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		path = RealPath(path)
		info, err = os.Stat(path)
	}
	return entry{real: path, exists: err == nil, isFolder: err == nil && info.IsDir()}
}

// Real is [RealPath], as it was when first asked.
func (t *Tree) Real(path string) string { return t.disk.at(path).real }

// Has is [Exists], likewise.
func (t *Tree) Has(path string) bool { return t.disk.at(path).exists }

// IsFolder is [IsFolder], likewise.
func (t *Tree) IsFolder(path string) bool { return t.disk.at(path).isFolder }

// Children gives none for a folder that cannot be read, which the search for files has reported.
func (t *Tree) Children(folder string) []fs.DirEntry {
	return t.disk.children.Get(folder, func(string) []fs.DirEntry {
		children, _ := os.ReadDir(folder)
		return children
	})
}

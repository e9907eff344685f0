package source

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Tree is a repository's files. Paths within it are absolute, with links resolved.
type Tree struct {
	// Ignored has the paths that the config keeps from being judged or written.
	Ignored Ignored

	// folders are those that were named, and tops the repositories that they are in.
	folders, tops []string
	// common holds all that was named.
	common     string
	working    string
	disk       *disk
	found      map[string]*manifest.File
	files      parallel.Memo[string, parsedFile]
	submodules parallel.Memo[string, bool]
	reserved   reservations
	// staged has what is read in the place of a file, or nil for one that is removed.
	// stagedIn has the folders in which whole files are.
	staged   map[string][]byte
	stagedIn map[string]bool
}

type parsedFile struct {
	file *manifest.File
	err  error
}

// NewTree takes the paths that a command names, and the files that were read there.
func NewTree(paths []string, files []*manifest.File) *Tree {
	t := &Tree{working: RealPath("."), disk: &disk{}, found: map[string]*manifest.File{}}
	for _, file := range files {
		if isRegular(file.Name) { // and not a pipe
			file.Path = t.Real(file.Name)
			t.found[file.Path] = file
		}
	}
	for _, named := range paths {
		folder := RealPath(named)
		if IsFolder(folder) {
			t.folders = append(t.folders, folder)
		} else {
			folder = RealPath(filepath.Dir(named)) // the file may be a link to elsewhere
		}
		t.common = commonFolder(cmp.Or(t.common, folder), folder)
		if top := t.topOf(folder); !slices.Contains(t.tops, top) {
			t.tops = append(t.tops, top)
		}
	}
	for path, file := range t.found {
		file.StablePath = t.stableName(path)
	}
	return t
}

// topOf takes the working folder for the repository where git marks none.
func (t *Tree) topOf(folder string) string {
	if top := GitRootOf(folder); top != "" {
		return top
	}
	if Within(t.working, folder) {
		return t.working
	}
	return folder
}

// Top is the root of the repository, or of the first if the paths lie in several.
func (t *Tree) Top() string { return t.tops[0] }

// NamesFolder reports whether the command names a folder, and so answers for all that is deployed from there.
func (t *Tree) NamesFolder() bool { return t != nil && t.folders != nil }

// Contains reports whether a path lies in the repository, and so may be read.
func (t *Tree) Contains(path string) bool { return holderOf(t.tops, path) != "" }

// IsNamed reports whether a folder lies in one that the command names, and so may be written.
// A submodule, or a folder whose name starts with a dot, must be named itself.
func (t *Tree) IsNamed(folder string) bool {
	for above := range FoldersUp(folder) {
		if slices.Contains(t.folders, above) {
			return true
		}
		if strings.HasPrefix(filepath.Base(above), ".") {
			return false
		}
	}
	return holderOf(t.folders, folder) != "" && !t.InSubmodule(folder)
}

// InSubmodule reports whether a folder is in a git repository within ours, which a commit to ours would leave out.
func (t *Tree) InSubmodule(folder string) bool {
	return t.submodules.Get(folder, func(string) bool {
		own := t.topOf(folder)
		return isGitRoot(own) && !slices.Contains(t.tops, own) && isGitRoot(holderOf(t.tops, folder))
	})
}

// IsInput reports whether a file, which may be nil, was found by way of the command's paths, and is not ignored.
func (t *Tree) IsInput(file *manifest.File) bool {
	return file != nil && t.found[file.Path] == file && !t.Ignored.Has(file.Path)
}

// TopFor gives the root from which a file's path is meant. Where git marks none, the folder
// that the command names is the likelier one.
func (t *Tree) TopFor(file, path string) string {
	file = t.Real(file)
	top := cmp.Or(holderOf(t.tops, file), t.Top())
	candidates := []string{holderOf(t.folders, file), top}
	if isGitRoot(top) {
		slices.Reverse(candidates)
	}
	for _, folder := range candidates {
		found := t.Real(filepath.Join(folder, path))
		if folder != "" && t.Has(found) && t.Contains(found) {
			return folder
		}
	}
	return cmp.Or(candidates[0], top)
}

// NameOf gives a path as the user would type it.
func (t *Tree) NameOf(path string) string {
	if file := t.found[path]; file != nil {
		return file.Name
	}
	if relative, err := filepath.Rel(t.working, path); err == nil && t.Contains(t.working) {
		return relative
	}
	return path
}

// RootName names the root in a folder for people.
func (t *Tree) RootName(folder string) string {
	name := t.NameOf(folder)
	if len(t.folders) == 1 {
		name, _ = filepath.Rel(t.folders[0], folder)
	}
	return filepath.ToSlash(name)
}

// stableName is the same for a folder in every checkout.
func (t *Tree) stableName(folder string) string {
	name, _ := filepath.Rel(t.common, folder)
	return filepath.ToSlash(name)
}

// Shorten puts another program's message on one short line, with paths from the repository's root. Its cause is at the end.
func (t *Tree) Shorten(message string) string {
	for _, top := range t.tops {
		message = strings.ReplaceAll(message, top+string(filepath.Separator), "")
	}
	const head, tail = 70, 150
	line := []rune(strings.Join(strings.Fields(message), " "))
	if len(line) > head+tail {
		return string(line[:head]) + " ... " + string(line[len(line)-tail:])
	}
	return string(line)
}

// ErrOutside is the error for a path that leads out of the repository.
var ErrOutside = errors.New("it is outside the repository")

// Read reads a regular file of the repository.
func (t *Tree) Read(path string) ([]byte, error) {
	if !t.Contains(path) {
		return nil, ErrOutside
	}
	if data, isStaged := t.staged[path]; isStaged && data == nil {
		return nil, fs.ErrNotExist
	} else if isStaged {
		return data, nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return manifest.ReadFile(path)
}

// Parse reads a file once. Its error is a [*manifest.Error].
func (t *Tree) Parse(path string) (*manifest.File, error) {
	if file := t.found[path]; file != nil {
		return file, nil
	}
	parsed := t.files.Get(path, t.parse)
	return parsed.file, parsed.err
}

func (t *Tree) parse(path string) parsedFile {
	data, err := t.Read(path)
	if err != nil {
		return parsedFile{err: &manifest.Error{File: t.NameOf(path), Err: err}}
	}
	file, err := manifest.Parse(t.NameOf(path), data)
	return parsedFile{file: file, err: err}
}

package source

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// Writes are changes to the repository.
type Writes struct {
	Edits []splice.Edit
	// Files are written or removed whole.
	Files []atomicfile.File
}

// IsEmpty reports whether all is as it should be.
func (w Writes) IsEmpty() bool { return len(w.Edits)+len(w.Files) == 0 }

// Add takes in more writes.
func (w *Writes) Add(more Writes) {
	w.Edits = append(w.Edits, more.Edits...)
	w.Files = append(w.Files, more.Files...)
}

// Paths lists the files that change.
func (w Writes) Paths() (paths []string) {
	for _, edit := range w.Edits {
		paths = append(paths, edit.Resource.Source.Path)
	}
	for _, file := range w.Files {
		paths = append(paths, RealPath(file.Path))
	}
	return paths
}

// The obstacles to a write that the command's paths do not reach.
var (
	ErrNotNamed = errors.New("is not among the paths that were named")
	ErrIgnored  = errors.New("is among the paths of the option ignore")
)

// The reasons for which a file is never written.
var (
	ErrSigned    = errors.New("SOPS has signed it, and would refuse it after an edit")
	ErrLinkedOut = errors.New("a link places it outside the repository")
	ErrSubmodule = errors.New("it is in a submodule; annotate it in its own repository")
)

// Protection says why a file is never written, or is nil.
func (t *Tree) Protection(file *manifest.File) error {
	switch {
	case IsSigned(file):
		return ErrSigned
	case file.Path == "":
	case !t.Contains(file.Path):
		return ErrLinkedOut
	case t.InSubmodule(filepath.Dir(file.Path)):
		return ErrSubmodule
	}
	return nil
}

// IsSigned reports whether a file has a MAC of SOPS, which covers the values that are in the clear too.
func IsSigned(file *manifest.File) bool {
	isOnDisk := file != nil && file.Path != "" // a pipe may join a signed file to others
	return isOnDisk && file.HasMAC
}

// Unreached says why the command may not write a file that it has read, or is nil.
func (t *Tree) Unreached(file *manifest.File, name string) error {
	switch {
	case t.IsInput(file):
		return nil
	case file != nil && t.Ignored.Has(file.Path):
		return fmt.Errorf("%s %w", name, ErrIgnored)
	}
	return fmt.Errorf("%s %w", name, ErrNotNamed)
}

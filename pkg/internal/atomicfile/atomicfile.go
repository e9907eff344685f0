// Package atomicfile replaces files so that none is ever seen half written.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is the content that a path should have.
type File struct {
	Path    string
	Content []byte
}

// Write stages every file beside its target before it renames any, so a full
// disk or a read-only file leaves all of them as they were. It follows symbolic
// links, and keeps each file's mode.
func Write(files ...File) error {
	var pending []staged
	defer func() {
		for _, s := range pending {
			_ = os.Remove(s.temporary) // already gone if it was renamed
		}
	}()
	for _, file := range files {
		s, err := stage(file)
		if s.temporary != "" {
			pending = append(pending, s)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Path, cause(err))
		}
	}
	for _, s := range pending {
		if err := os.Rename(s.temporary, s.target); err != nil {
			return fmt.Errorf("cannot replace %s: %w", s.target, err)
		}
	}
	return nil
}

type staged struct{ temporary, target string }

func stage(file File) (staged, error) {
	target, mode := file.Path, fs.FileMode(0o644)
	info, err := os.Stat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return staged{}, err
	case !info.Mode().IsRegular():
		return staged{}, errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		// A rename would succeed, and defeat the protection.
		return staged{}, errors.New("it is read-only")
	default:
		mode = info.Mode()
		target, err = filepath.EvalSymlinks(file.Path)
		if err != nil {
			return staged{}, err
		}
	}
	out, err := os.CreateTemp(filepath.Dir(target), ".capa-annotator-*")
	if err != nil {
		return staged{}, err
	}
	keepOwner(out, info)
	_, err = out.Write(file.Content)
	return staged{temporary: out.Name(), target: target}, errors.Join(err, out.Chmod(mode), out.Sync(), out.Close())
}

// cause drops the temporary file's name, which means nothing to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

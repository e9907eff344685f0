// Package atomicfile replaces files so that none is ever seen half written.
package atomicfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// File is the content that a path should have.
type File struct {
	Path string
	// Content is nil to remove the file.
	Content []byte
	// Was is what the file held when it was read, or nil if it did not exist.
	Was []byte
	// Overwrite replaces the file whatever it holds.
	Overwrite bool
	// HoldsValues says that a diff must hide what it has, as a chart's values may be secrets.
	HoldsValues bool
}

var errInterrupted = errors.New("interrupted; nothing was written")

// Write stages every file beside its target before it replaces any, so a full disk, an interrupt or
// a file that is read-only or has changed leaves all of them as they were. If a replacement still
// fails, the error names the files that were written. It follows symbolic links, and keeps modes.
func Write(files ...File) error {
	interrupts, stop := catchInterrupts()
	defer stop()
	return write(interrupts, files)
}

func catchInterrupts() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func write(interrupts context.Context, files []File) error {
	var pending []staged
	defer func() {
		for _, s := range pending {
			_ = os.Remove(s.temporary) // already gone if it was renamed
		}
	}()
	for _, file := range inSafeOrder(files) {
		if interrupts.Err() != nil {
			return errInterrupted
		}
		s, err := stage(file)
		pending = append(pending, s)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w; nothing was written", file.Path, cause(err))
		}
	}
	for _, file := range files {
		if file.hasChanged() {
			return fmt.Errorf("%s has changed since it was read; nothing was written, so run the command again", file.Path)
		}
	}
	if interrupts.Err() != nil {
		return errInterrupted
	}
	return commit(pending)
}

// inSafeOrder creates, then replaces, then removes. Wherever the process is killed, no file names one that is absent.
func inSafeOrder(files []File) []File {
	var created, replaced, removed []File
	for _, file := range files {
		switch {
		case file.Content == nil:
			removed = append(removed, file)
		case file.Was == nil:
			created = append(created, file)
		default:
			replaced = append(replaced, file)
		}
	}
	return slices.Concat(created, replaced, removed)
}

func (f File) hasChanged() bool {
	if f.Overwrite {
		return false
	}
	now, err := os.ReadFile(f.Path)
	return (err == nil) != (f.Was != nil) || !bytes.Equal(now, f.Was)
}

// staged has a temporary file even for a removal, which shows that the folder may be written.
type staged struct {
	name, temporary, target string
	isRemoval               bool
}

func commit(pending []staged) error {
	var written []string
	for _, s := range pending {
		var err error
		if s.isRemoval {
			err = os.Remove(s.target)
		} else {
			err = os.Rename(s.temporary, s.target)
		}
		if err != nil {
			soFar := cmp.Or(strings.Join(written, ", "), "nothing")
			return fmt.Errorf("cannot replace %s: %w; written so far: %s", s.name, errors.Unwrap(err), soFar)
		}
		written = append(written, s.name)
	}
	return nil
}

func stage(file File) (staged, error) {
	s := staged{name: file.Path, target: file.Path, isRemoval: file.Content == nil}
	mode := fs.FileMode(0o644)
	info, err := os.Stat(file.Path)
	if err == nil {
		mode = info.Mode()
		s.target, err = writableTarget(file.Path, mode)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	out, err := os.CreateTemp(filepath.Dir(s.target), ".capa-annotator-*")
	if err != nil {
		return s, err
	}
	s.temporary = out.Name()
	keepOwner(out, info)
	_, err = out.Write(file.Content)
	return s, errors.Join(err, out.Chmod(mode), out.Sync(), out.Close())
}

// writableTarget refuses a file that the user may not write: a rename would succeed, and defeat the protection.
func writableTarget(path string, mode fs.FileMode) (string, error) {
	if !mode.IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	if mode.Perm()&0o222 == 0 {
		return "", errors.New("it is read-only")
	}
	probe, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	_ = probe.Close() // nothing was written
	return filepath.EvalSymlinks(path)
}

// cause drops the temporary file's name, which means nothing to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

package controllers

import (
	"io/fs"
	"os"
	"path/filepath"
)

// fileSet is what each file of a chart or an artifact holds, by its path.
type fileSet map[string][]byte

func loadFolder(folder fs.FS) (fileSet, error) {
	files := fileSet{}
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = fs.ReadFile(folder, path)
		}
		return err
	})
	return files, err
}

func (files fileSet) writeUnder(scratch string) (string, error) {
	folder, err := os.MkdirTemp(scratch, "chart")
	if err != nil {
		return "", err
	}
	for name, data := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// copyEntry copies a file, a link as a link, or a folder without what it holds.
func copyEntry(from, to, path string) error {
	source, target := filepath.Join(from, path), filepath.Join(to, path)
	info, err := os.Lstat(source)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.MkdirAll(target, 0o755)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return os.WriteFile(target, data, 0o644)
	}
	destination, err := os.Readlink(source)
	if err != nil {
		return err
	}
	return os.Symlink(destination, target)
}

// within joins a path to a folder that it cannot climb out of. An artifact has no link to lead it astray.
func within(folder, path string) string {
	return filepath.Join(folder, filepath.Join("/", path))
}

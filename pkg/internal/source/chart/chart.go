// Package chart reads and renders a Helm chart that is in the repository, for any deployer that has one.
package chart

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// The files that any chart may have.
const (
	Metadata = "Chart.yaml"
	Defaults = "values.yaml"
)

// Chart is the files of one. Helm only ever gets a copy, which a deployer may change first.
type Chart struct {
	// Path is its folder or its archive, and Title that as the user would type it.
	Path, Title string
	Files       []File
}

// File is one of a chart's.
type File struct {
	// Name leads to it within the chart, and Path within the repository, through any links.
	Name, Path string
	Data       []byte
	// Err says why it cannot be read.
	Err error
}

// Load gives the chart at a path of the repository, or nil if none is there.
func (r Renderer) Load(at string) *Chart {
	return r.Outputs.charts.Get(at, func(string) *Chart {
		c := &Chart{Path: source.RealPath(at), Title: r.Tree.NameOf(at)}
		switch {
		case !r.Tree.Contains(c.Path):
			return nil
		case source.Exists(filepath.Join(at, Metadata)):
			c.addFolder(r.Tree, at, "", nil)
		case source.Exists(at) && !source.IsFolder(at):
			data, err := r.Tree.Read(c.Path)
			c.Files = unpacked(File{Name: filepath.Base(at), Path: at, Data: data, Err: err})
		default:
			return nil
		}
		return c
	})
}

// addFolder follows links, as Helm does, but none that leads out of the repository or round in a circle.
func (c *Chart) addFolder(tree *source.Tree, folder, prefix string, trail []string) {
	trail = append(trail, source.RealPath(folder))
	children, err := os.ReadDir(folder)
	if err != nil {
		c.Files = append(c.Files, File{Name: prefix, Path: folder, Err: err})
	}
	for _, child := range children {
		file := File{Name: path.Join(prefix, child.Name()), Path: filepath.Join(folder, child.Name())}
		target := source.RealPath(file.Path)
		switch {
		case child.Name() == ".git", slices.Contains(trail, target):
		case source.IsFolder(target) && tree.Contains(target):
			c.addFolder(tree, file.Path, file.Name, trail)
		default:
			file.Data, file.Err = tree.Read(target)
			if !errors.Is(file.Err, fs.ErrNotExist) {
				c.Files = append(c.Files, file)
			}
		}
	}
}

// Find gives the file of a name.
func (c *Chart) Find(name string) (file File, exists bool) {
	for _, file := range c.Files {
		if file.Name == name {
			return file, true
		}
	}
	return File{}, false
}

// Get gives a file's text, or nil.
func (c *Chart) Get(name string) []byte {
	file, _ := c.Find(name)
	return file.Data
}

// Without gives a copy that lacks some files.
func (c *Chart) Without(drop func(File) bool) *Chart {
	return &Chart{Path: c.Path, Title: c.Title, Files: slices.DeleteFunc(slices.Clone(c.Files), drop)}
}

// With gives a copy in which a file has another text.
func (c *Chart) With(name string, data []byte) *Chart {
	changed := c.Without(func(file File) bool { return file.Name == name })
	changed.Files = append(changed.Files, File{Name: name, Path: filepath.Join(c.Path, name), Data: data})
	return changed
}

// parts gives its files, with those of a packaged dependency in its place.
func (c *Chart) parts() (parts []File) {
	for _, file := range c.Files {
		if isDependency := path.Ext(file.Name) == ".tgz" && path.Base(path.Dir(file.Name)) == "charts"; !isDependency {
			parts = append(parts, file)
			continue
		}
		for _, part := range (&Chart{Files: unpacked(file)}).parts() {
			part.Name = strings.TrimSuffix(file.Name, ".tgz") + "/" + part.Name
			parts = append(parts, part)
		}
	}
	return parts
}

// copyTo writes the chart into a folder.
func (c *Chart) copyTo(folder string, tree *source.Tree) error {
	for _, file := range c.Files {
		if file.Err != nil {
			return fmt.Errorf("%s: %w", tree.NameOf(file.Path), file.Err)
		}
		to := filepath.Join(folder, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, file.Data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

package source_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func TestAFileHasOneRealPath(t *testing.T) {
	files{"real/a": ""}.Enter(t)
	link(t, "real", "link")
	for _, name := range []string{"a", "not/yet"} {
		expect(t, name, source.RealPath("link/"+name), filepath.ToSlash(source.RealPath("."))+"/real/"+name)
	}
	expect(t, "exists", []bool{source.Exists("link/a"), source.Exists("link/b")}, "[true false]")
	expect(t, "folder", []bool{source.IsFolder("link"), source.IsFolder("link/a"), source.IsFolder("b")}, "[true false false]")
}

func TestFoldersGoUpToTheRepositorysRoot(t *testing.T) {
	files{"repo/.git": "", "repo/a/b/c": ""}.Enter(t)
	expect(t, "in git", slices.Collect(source.FoldersUp("repo/a/b")), "[repo/a/b repo/a repo]")
	expect(t, "outside", slices.Collect(source.FoldersUp("x/y")), "[x/y x .]")
}

var layout = files{"repo/.git": "", "repo/a/f.yaml": thing("f"), "repo/b/g.yaml": thing("g"), "plain/a/h.yaml": thing("h")}

func TestWhatMayBeReadAndWritten(t *testing.T) {
	for _, c := range []struct {
		working                 string
		paths                   []string
		top, readable, writable string
	}{
		{".", []string{"repo/a"}, "repo", "[repo/a repo/b]", "[repo/a]"},
		{".", []string{"repo/a/f.yaml"}, "repo", "[repo/a repo/b]", "[]"},
		{".", []string{"plain/a"}, ".", "[repo/a repo/b plain plain/a]", "[plain/a]"},
		{"repo", []string{"../plain/a"}, "plain/a", "[plain/a]", "[plain/a]"},
		{"repo", []string{"../plain/a/h.yaml"}, "plain/a", "[plain/a]", "[]"},
		{"repo", []string{"b", "../plain/a"}, "repo", "[repo/a repo/b plain/a]", "[repo/b plain/a]"},
	} {
		layout.Enter(t)
		outer := source.RealPath(".")
		t.Chdir(c.working)
		tree := source.NewTree(c.paths, nil)
		var readable, writable []string
		for _, name := range []string{"repo/a", "repo/b", "plain", "plain/a"} {
			if tree.Contains(filepath.Join(outer, name)) {
				readable = append(readable, name)
			}
			if tree.IsNamed(filepath.Join(outer, name)) {
				writable = append(writable, name)
			}
		}
		top, _ := filepath.Rel(outer, tree.Top())
		expect(t, fmt.Sprint(c.paths), []any{top, readable, writable}, fmt.Sprint([]string{c.top, c.readable, c.writable}))
	}
}

func TestAPathIsMeantFromTheLikeliestTop(t *testing.T) {
	f := files{"r/x/f": "", "r/sub/x/f": "", "r/sub/inner/f": "", "r/outer/f": "", "beyond/f": ""}
	for _, c := range []struct {
		git              bool
		file, path, want string
	}{
		{true, "sub/f", "x", "."},
		{false, "sub/f", "x", "sub"},
		{true, "sub/f", "inner", "sub"},
		{false, "sub/f", "outer", "."},
		{false, "f", "x", "."},
		{true, "sub/f", "absent", "."},
		{true, "sub/f", "../beyond", "."},
	} {
		if c.git {
			f.With(files{"r/.git": ""}).Enter(t)
		} else {
			f.Enter(t)
		}
		t.Chdir("r")
		tree := source.NewTree([]string{"sub"}, nil)
		expect(t, fmt.Sprint(c), tree.NameOf(tree.TopFor(c.file, c.path)), c.want)
	}
}

func TestPathsAreNamedAsTheUserWouldTypeThem(t *testing.T) {
	s := searchIn(t, layout, "./plain/a/h.yaml", "plain", "repo")
	expect(t, "as typed", s.Tree.NameOf(source.RealPath("plain/a/h.yaml")), "./plain/a/h.yaml")
	expect(t, "under two folders", s.Tree.RootName(source.RealPath("repo/a")), "repo/a")
	tree := source.NewTree([]string{"repo"}, nil)
	folder := source.RealPath("repo/a")
	expect(t, "under one folder", tree.RootName(folder), "a")
	expect(t, "from elsewhere", tree.NameOf(folder), filepath.ToSlash(folder))
	expect(t, "a message", tree.Shorten("in "+folder+":\n\t no  such file\n"), "in a: no such file")
}

func TestAnIDStartsAtTheFolderThatHoldsAllPaths(t *testing.T) {
	units := searchIn(t, files{"top/a/x/root.yaml": "{}", "top/b/root.yaml": "{}"}, "top/a/x", "top/b").Units()
	expect(t, "IDs", []string{units[1].ID, units[2].ID}, "[a/x b]")
}

func TestAFileIsReadOnceAndOnlyFromTheRepository(t *testing.T) {
	s := searchIn(t, layout, "repo/a")
	parse := func(name string) []any {
		file, err := s.Tree.Parse(source.RealPath(name))
		again, _ := s.Tree.Parse(source.RealPath(name))
		return []any{file == again, file != nil, s.Tree.IsInput(file), err != nil}
	}
	expect(t, "named", parse("repo/a/f.yaml"), "[true true true false]")
	expect(t, "beside", parse("repo/b/g.yaml"), "[true true false false]")
	expect(t, "absent", parse("repo/b/none.yaml"), "[true false false true]")
	expect(t, "outside", parse("plain/a/h.yaml"), "[true false false true]")
	if _, err := s.Tree.Read(source.RealPath("plain/a/h.yaml")); !errors.Is(err, source.ErrOutside) {
		t.Error(err)
	}
	_, err := s.Tree.Read(source.RealPath("repo/a"))
	expect(t, "a folder", err, "it is not a regular file")
}

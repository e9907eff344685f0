package argo

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// listing is what a commit of the whole tree would hold. Names are from its top, with slashes, and in order.
type listing struct {
	top   string
	files []string
	// folders lacks those with a dot at the start of any part, and those with no file, which git does not have.
	folders []string
}

func (d *Deployer) listingOf(top string) *listing {
	return d.listings.Get(top, func(string) *listing {
		l := &listing{top: top}
		l.add(d.Builder.Tree, ".", false)
		slices.Sort(l.files)
		slices.Sort(l.folders)
		return l
	})
}

func (l *listing) add(tree *source.Tree, folder string, isHidden bool) {
	before := len(l.files)
	for _, child := range tree.Children(filepath.Join(l.top, folder)) {
		switch name := path.Join(folder, child.Name()); {
		case child.Name() == ".git":
		case child.IsDir():
			l.add(tree, name, isHidden || strings.HasPrefix(child.Name(), "."))
		default:
			l.files = append(l.files, name)
		}
	}
	if len(l.files) > before && !isHidden && folder != "." {
		l.folders = append(l.folders, folder)
	}
}

// matchesFolder takes a pattern in which * stops at a slash. One that is malformed matches nothing.
func matchesFolder(pattern string) func(string) bool {
	return func(name string) bool {
		isMatch, _ := path.Match(pattern, name)
		return isMatch
	}
}

var pathspecToken = source.Pattern(`(?s)\\.|\[[!^]?\]?[^\]]*\]|.`)

// matchesFile takes a pattern as git ls-files does: * crosses a slash, and a folder's name stands for all that is in it.
func matchesFile(pattern string) func(string) bool {
	pattern = path.Clean(pattern)
	expression := pathspecToken().ReplaceAllStringFunc(pattern, func(token string) string {
		switch {
		case token == "*":
			return ".*"
		case token == "?":
			return "."
		case len(token) > 2 && token[0] == '[':
			return strings.Replace(token, "[!", "[^", 1)
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	})
	compiled, err := regexp.Compile("^" + expression + "$")
	return func(name string) bool {
		return name == pattern || pattern == "." || strings.HasPrefix(name, pattern+"/") || err == nil && compiled.MatchString(name)
	}
}

func those(names []string, isChosen func(string) bool) (chosen []string) {
	for _, name := range names {
		if isChosen(name) {
			chosen = append(chosen, name)
		}
	}
	return chosen
}

// collect keeps a file of ours from being made where a pattern would take it for one of the user's.
func (o *object) collect(top, pattern string, at manifest.Field, isChosen func(name string) bool) {
	why := fmt.Errorf("the pattern at %s would take its file; narrow that, or exclude *%s*", at.Place().Position(), source.PatchFilePrefix)
	o.tree().Reserve(why.Error()+top+pattern, func(path string) error {
		if source.Within(top, path) && isChosen(strings.Join(source.Steps(top, path), "/")) {
			return why
		}
		return nil
	})
}

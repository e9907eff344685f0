package flux

import (
	"bytes"
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

type ignoreFile struct {
	steps    []string
	patterns []gitignore.Pattern
}

// matcherFor puts the source's own patterns last. Flux's defaults apply only if the user has none at all.
func (all *Artifacts) matcherFor(a *Artifact) gitignore.Matcher {
	found := all.ignoreFiles.Get(a.top, func(top string) func() []ignoreFile {
		return sync.OnceValue(func() []ignoreFile { return findIgnoreFiles(a.tree, top) })
	})
	var patterns []gitignore.Pattern
	for _, file := range found() {
		if a.checksOut(file.steps) {
			patterns = append(patterns, file.patterns...)
		}
	}
	patterns = append(patterns, sourceignore.ReadPatterns(strings.NewReader(a.spec.Get("ignore").Text()), nil)...)
	if patterns == nil {
		return sourceignore.NewDefaultMatcher(nil, nil)
	}
	return sourceignore.NewMatcher(slices.Concat(sourceignore.VCSPatterns(nil), patterns))
}

// findIgnoreFiles gives a folder's file before those below it.
func findIgnoreFiles(tree *source.Tree, top string) (files []ignoreFile) {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // a folder that cannot be read holds nothing that we build
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Name() == sourceignore.IgnoreFile:
			text, _ := tree.Read(source.RealPath(path))
			patterns := sourceignore.ReadPatterns(bytes.NewReader(text), source.Steps(top, filepath.Dir(path)))
			files = append(files, ignoreFile{steps: source.Steps(top, path), patterns: patterns})
		}
		return nil
	})
	slices.SortStableFunc(files, func(a, b ignoreFile) int { return cmp.Compare(len(a.steps), len(b.steps)) })
	return files
}

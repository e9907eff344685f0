package source

import (
	"path/filepath"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
)

// Ignored is some paths, given as in a .gitignore. Its zero value has none.
type Ignored struct {
	folder  string
	matcher gitignore.Matcher
}

// NewIgnored takes patterns that are relative to a folder.
func NewIgnored(folder string, patterns []string) Ignored {
	if len(patterns) == 0 {
		return Ignored{}
	}
	parsed := sourceignore.ReadPatterns(strings.NewReader(strings.Join(patterns, "\n")), nil)
	return Ignored{folder: RealPath(folder), matcher: gitignore.NewMatcher(parsed)}
}

// IsEmpty reports whether there is no pattern.
func (i Ignored) IsEmpty() bool { return i.matcher == nil }

// Moved gives the same paths in another copy of the repository.
func (i Ignored) Moved(from, to string) Ignored {
	if !i.IsEmpty() && Within(from, i.folder) {
		i.folder = filepath.Join(to, filepath.Join(Steps(from, i.folder)...))
	}
	return i
}

// Has takes a file's real path. As in git, no pattern takes a file back from a folder that is ignored.
func (i Ignored) Has(path string) bool {
	if i.IsEmpty() || !Within(i.folder, path) {
		return false
	}
	steps := Steps(i.folder, path)
	for depth := 1; depth <= len(steps); depth++ {
		if isFolder := depth < len(steps); i.matcher.Match(steps[:depth], isFolder) {
			return true
		}
	}
	return false
}

// Steps gives the names that lead from a folder to a path in it.
func Steps(folder, path string) []string {
	relative, _ := filepath.Rel(folder, path)
	if relative == "." {
		return nil
	}
	return strings.Split(relative, string(filepath.Separator))
}

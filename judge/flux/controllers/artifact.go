package controllers

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
)

// artifactOf imitates Storage.Archive of fluxcd/pkg/artifact, which would link the SDK of every cloud.
// Like that, it asks about each path by itself, so a file can come back from a folder that is ignored.
func (f Flux) artifactOf(clone string, ignore *string) (string, error) {
	ignored, err := ignoredIn(clone, ignore)
	if err != nil {
		return "", err
	}
	artifact, err := os.MkdirTemp(f.Scratch, "artifact")
	if err != nil {
		return "", err
	}
	err = fs.WalkDir(os.DirFS(clone), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isLink := entry.Type()&fs.ModeSymlink != 0
		if isLink || ignored.Match(steps(filepath.Join(clone, path)), entry.IsDir()) {
			return nil
		}
		return copyEntry(clone, artifact, path)
	})
	return artifact, err
}

// ignoredIn imitates source-controller's reconcileArtifact, and SourceIgnoreFilter of fluxcd/pkg/artifact.
func ignoredIn(clone string, ignore *string) (gitignore.Matcher, error) {
	domain := steps(clone)
	patterns, err := sourceignore.LoadIgnorePatterns(clone, domain)
	if err != nil {
		return nil, err
	}
	if ignore != nil {
		patterns = append(patterns, sourceignore.ReadPatterns(strings.NewReader(*ignore), domain)...)
	}
	if len(patterns) == 0 {
		return sourceignore.NewDefaultMatcher(nil, domain), nil
	}
	return sourceignore.NewMatcher(slices.Concat(sourceignore.VCSPatterns(domain), patterns)), nil
}

func steps(path string) []string {
	return strings.Split(path, string(filepath.Separator))
}

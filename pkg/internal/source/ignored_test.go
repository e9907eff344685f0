package source_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// The verdicts are those of git check-ignore.
func TestIgnoredPathsAreGivenAsInGit(t *testing.T) {
	files{}.Enter(t)
	ignored := source.NewIgnored("repo", []string{"vendor/", "!vendor/kept.yaml", "/examples/*", "!/examples/real.yaml", "# a.yaml", "**/old/*.yml"})
	for path, want := range map[string]string{
		"repo/vendor/a.yaml": "true", "repo/deep/vendor/b/a.yaml": "true", "repo/vendor/kept.yaml": "true", "repo/vendor": "false",
		"repo/examples/a.yaml": "true", "repo/examples/real.yaml": "false", "repo/deep/examples/a.yaml": "false",
		"repo/a.yaml": "false", "repo/x/old/a.yml": "true", "vendor/a.yaml": "false",
	} {
		expect(t, path, ignored.Has(source.RealPath(path)), want)
	}
	moved := ignored.Moved(source.RealPath("."), source.RealPath("base"))
	expect(t, "in a copy", []bool{moved.Has(source.RealPath("base/repo/vendor/a")), moved.Has(source.RealPath("repo/vendor/a"))}, "[true false]")
}

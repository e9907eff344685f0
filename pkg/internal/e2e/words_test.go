package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check"
	"github.com/capa-annotator/capa-annotator/pkg/internal/help/helptest"
)

func TestNoRulesDocHasAPrivateWord(t *testing.T) {
	for _, kind := range check.Kinds() {
		helptest.PlainWords(t, kind.Code, kind.Doc)
	}
}

func TestNoGoldenOutputHasAPrivateWord(t *testing.T) {
	for _, pattern := range []string{"testdata/*/*/want.txt", "testdata/annotate/*/stderr.txt", "testdata/report/*/want.json", "docs/schemas/*.json"} {
		paths, err := filepath.Glob(inRepository(pattern))
		must(t, err)
		if paths == nil {
			t.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			helptest.PlainWords(t, path, read(t, path))
		}
	}
}

func TestNoDescriptionOfTheActionHasAPrivateWord(t *testing.T) {
	descriptions := regexp.MustCompile(`description: .*`).FindAllString(read(t, inRepository("action.yaml")), -1)
	helptest.PlainWords(t, "action.yaml", strings.Join(descriptions, "\n"))
}

package render

import (
	"errors"
	"strings"
	"testing"
	"text/template"
)

func TestADialectGivesTextAndKnowsNoPlaceholder(t *testing.T) {
	dialect := NewDialect(template.FuncMap{"shout": strings.ToUpper}, "env").With("missingkey=error")
	text := func(source string) (string, error) {
		parsed, err := dialect.Parse(source)
		if err != nil {
			return "", err
		}
		return parsed.Text(map[string]any{"a": "${x}"}, &Budget{})
	}
	if got, err := text(`{{ if .a }}{{ shout .a }}: {{ len .a }}{{ end }}`); got != "${X}: 4" {
		t.Errorf("got %q, %v", got, err)
	}
	for source, want := range map[string]error{"{{ now }}": ErrUnrepeatable, `{{ repeat 99999999 "a" }}`: ErrOverBudget} {
		if _, err := text(source); !errors.Is(err, want) {
			t.Errorf("%s: got %v", source, err)
		}
	}
	for _, source := range []string{`{{ env "HOME" }}`, "{{ .b }}"} {
		if _, err := text(source); err == nil {
			t.Errorf("%s does not fail", source)
		}
	}
}

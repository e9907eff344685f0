package chart

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
)

// aside matches what Helm and kustomize print around the error. A warning quotes the values that it is about.
var aside = source.Pattern(`(?ms)\A.*?^(Error: )|^Use --debug flag.*|^: unable to run: .*`)

// helmError shows only a part of a long message.
type helmError struct {
	short, whole string
	refusals     []Refusal
}

func (e helmError) Error() string { return e.short }

// failure words Helm's error without any value, since only the templates know which of them go into a Secret.
func (job Job) failure(printed string, tree *source.Tree) error {
	e := helmError{whole: job.withoutValues(aside().ReplaceAllString(printed, "$1")), refusals: refusalsIn(printed)}
	if e.refusals != nil {
		var words []string
		for _, refusal := range e.refusals {
			words = append(words, refusal.String())
		}
		e.whole = "its values.schema.json refuses " + strings.Join(words, ", ")
	}
	e.short = tree.Shorten(e.whole)
	return e
}

func (job Job) withoutValues(message string) string {
	var values secret.Values
	values.AddAll(job.Chart.Get(Defaults))
	values.AddAll(job.Secrets)
	for _, text := range job.Values {
		values.AddAll(text)
	}
	return secret.WithoutQuotes(values.Hide(message))
}

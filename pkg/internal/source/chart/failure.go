package chart

import (
	"errors"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
)

var (
	// aside matches what Helm and kustomize print around the error. A warning quotes the values that it is about.
	aside = source.Pattern(`(?ms)\A.*?^(Error: )|^Use --debug flag.*|^: unable to run: .*`)
	// refusal matches the first value that a chart's schema refuses.
	refusal = source.Pattern(`(?s)values don't meet the specifications of the schema.*?\n- (?:at )?([^\n]*).*`)
)

// helmError shows only a part of a long message.
type helmError struct{ short, whole string }

func (e helmError) Error() string { return e.short }

// failure words Helm's error without any value, since only the templates know which of them go into a Secret.
func (job Job) failure(printed string) error {
	var values secret.Values
	values.AddAll(job.Chart.Get(Defaults))
	values.AddAll(job.Secrets)
	for _, text := range job.Values {
		values.AddAll(text)
	}
	message := aside().ReplaceAllString(printed, "$1")
	message = refusal().ReplaceAllString(message, "its values.schema.json refuses $1")
	return errors.New(strings.TrimSpace(secret.WithoutQuotes(values.Hide(message))))
}

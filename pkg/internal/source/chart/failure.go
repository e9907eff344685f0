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
	// refusal matches what comes before each value that a chart's schema refuses.
	refusal = source.Pattern(`\n(\S+:\n)? *- (at )?`)
)

// helmError shows only a part of a long message.
type helmError struct{ short, whole string }

func (e helmError) Error() string { return e.short }

const refused = "its values.schema.json refuses "

// Refusals gives what a chart's schema says of its values, or "" if that is not why it failed.
func Refusals(err error) string {
	failure, _ := errors.AsType[helmError](err)
	_, refusals, _ := strings.Cut(failure.whole, refused)
	return refusals
}

// failure words Helm's error without any value, since only the templates know which of them go into a Secret.
func (job Job) failure(printed string) error {
	var values secret.Values
	values.AddAll(job.Chart.Get(Defaults))
	values.AddAll(job.Secrets)
	for _, text := range job.Values {
		values.AddAll(text)
	}
	message := aside().ReplaceAllString(printed, "$1")
	if _, refusals, isRefused := strings.Cut(message, "values don't meet the specifications of the schema"); isRefused {
		message = refused + strings.Join(refusal().Split(refusals, -1)[1:], "; ")
	}
	return errors.New(strings.TrimSpace(secret.WithoutQuotes(values.Hide(message))))
}

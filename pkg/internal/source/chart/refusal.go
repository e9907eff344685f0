package chart

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// Refusal is one thing that a chart's schema says of its values.
type Refusal struct {
	// Pointers has the place of the value, and then those of the values in it that are to blame.
	Pointers []string
	// why is "" where Helm's words may quote the value.
	why string
}

var (
	// refusalLine matches in the words of Helm 3.18 and later, or in the older ones.
	refusalLine   = source.Pattern(`(?m)^( *)- (?:at '([^']*)'|([^:\s]+)): (.*)`)
	quotesNoValue = source.Pattern(`^(got \w+, want [a-z ]+|(missing|additional) propert.*)$`)
)

// Refusals gives none if a chart's schema is not why it failed.
func Refusals(err error) []Refusal {
	failure, _ := errors.AsType[helmError](err)
	return failure.refusals
}

// refusalsIn sorts them, since Helm gives them in no one order.
func refusalsIn(printed string) (refusals []Refusal) {
	_, lines, _ := strings.Cut(printed, "values don't meet the specifications of the schema")
	for _, match := range refusalLine().FindAllStringSubmatch(lines, -1) {
		pointer := match[2]
		if match[3] != "" {
			pointer = "/" + strings.ReplaceAll(match[3], ".", "/")
		}
		if isNested := match[1] != ""; isNested && refusals != nil {
			outer := &refusals[len(refusals)-1]
			outer.Pointers = append(outer.Pointers, pointer)
		} else {
			refusals = append(refusals, Refusal{Pointers: []string{pointer}, why: quotesNoValue().FindString(match[4])})
		}
	}
	slices.SortFunc(refusals, func(a, b Refusal) int { return cmp.Compare(a.String(), b.String()) })
	return refusals
}

func (r Refusal) String() string {
	words := cmp.Or(r.Pointers[0], "the values")
	if r.why != "" {
		words += " (" + r.why + ")"
	}
	return words
}

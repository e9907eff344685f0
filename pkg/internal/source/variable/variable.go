// Package variable fills in ${NAME}, as clusterctl and Flux do, and leaves alone what has no value.
package variable

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
)

// expression matches a variable, with any default, which may hold another. "$${" is an escape.
var expression = regexp.MustCompile(`\$?\$\{#?(\w+)((?:[^{}]|\$\{[^{}]*\})*)\}`)

// Values gives variables their values.
type Values map[string]string

// Use is a variable that a text needs, and that has no value.
type Use struct {
	Name string
	// IsRequired says that it has no default, so that a strict substitution fails on it.
	IsRequired bool
}

// Missing gives the uses in a text. One in a default counts only if that default is taken.
func (v Values) Missing(text string) (uses []Use) {
	for _, match := range expression.FindAllStringSubmatch(text, -1) {
		written, name, operation := match[0], match[1], match[2]
		if strings.HasPrefix(written, "$$") {
			continue
		}
		value, isKnown := v[name]
		hasDefault := strings.IndexAny(strings.TrimPrefix(operation, ":"), "-=+?") == 0
		if !isKnown {
			uses = append(uses, Use{Name: name, IsRequired: !hasDefault})
		}
		if value == "" || !hasDefault {
			uses = append(uses, v.Missing(operation)...)
		}
	}
	return uses
}

// Fill replaces the variables that have a value.
func (v Values) Fill(text string) string {
	return v.fill(text, func(_, name string) bool {
		_, isKnown := v[name]
		return isKnown
	})
}

// FillExcept replaces every variable but those that may have a value which is not known.
func (v Values) FillExcept(text string, isUnknown func(Use) bool) string {
	return v.fill(text, func(written, _ string) bool { return !slices.ContainsFunc(v.Missing(written), isUnknown) })
}

// FillAll replaces every variable: one with no value and no default is empty.
func (v Values) FillAll(text string) (string, error) {
	return envsubst.Eval(text, func(name string) (string, bool) { return v[name], true })
}

func (v Values) fill(text string, mayFill func(written, name string) bool) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return expression.ReplaceAllStringFunc(text, func(written string) string {
		if mayFill(written, expression.FindStringSubmatch(written)[1]) {
			if filled, err := v.FillAll(written); err == nil {
				return filled
			}
		}
		return written
	})
}

// IsWhole reports whether a text is one variable and nothing else.
func IsWhole(text string) bool {
	return strings.HasPrefix(text, "${") && expression.FindString(text) == text
}

package argo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// params are what a template is filled from. In the default dialect they are flat, and each is a string.
type params = map[string]any

// row is what a generator gives for one Application.
type row struct {
	params params
	// fields are the blocks that its params were read from, the strongest first, and files those of them that are not the set's own.
	fields []manifest.Field
	files  []string
	// unknown says why it may have more params, or stand for any number of rows. It is nil for one that is known in full.
	unknown *source.Problem
	// isPatchedBlindly says that a templatePatch may do anything to its sources.
	isPatchedBlindly bool
	// isUnpatched asks for the Application without the templatePatch.
	isUnpatched bool
}

// with gives a row of other params, which come from this one and a weaker one.
func (r row) with(weaker row, merged params) row {
	both := row{params: merged, unknown: cmp.Or(r.unknown, weaker.unknown)}
	both.fields = slices.Concat(r.fields, weaker.fields)
	both.files = slices.Concat(r.files, weaker.files)
	return both
}

// fieldWith gives a field of the row that has a text, if any does.
func (r row) fieldWith(text string) (found manifest.Field) {
	for _, block := range r.fields {
		block.Leaves(nil, func(_ []string, leaf manifest.Field) {
			if leaf.Text() == text {
				found = found.Or(leaf)
			}
		})
	}
	return found
}

// flattened joins keys and indexes with dots, and prints each value.
func flattened(all params) params {
	flat := params{}
	var add func(key string, value any)
	add = func(key string, value any) {
		switch value := value.(type) {
		case params:
			for inner, entry := range value {
				add(key+"."+inner, entry)
			}
		case map[string]string:
			for inner, entry := range value {
				add(key+"."+inner, entry)
			}
		case []any:
			for i, item := range value {
				add(key+"."+strconv.Itoa(i), item)
			}
		default:
			flat[key] = fmt.Sprint(value)
		}
	}
	for key, value := range all {
		add(key, value)
	}
	return flat
}

// isSelected takes a selector of labels. Unlike a label, a param may have any text.
func (r row) isSelected(selector manifest.Field) (bool, error) {
	flat := flattened(r.params)
	isSelected := true
	require := func(key string, isMet bool) {
		value, isGiven := flat[key].(string)
		isOpen := r.unknown != nil && (!isGiven || strings.Contains(value, wildcard))
		isSelected = isSelected && (isMet || isOpen)
	}
	for key, value := range selector.Get("matchLabels").TextMap() {
		require(key, flat[key] == value)
	}
	for _, term := range selector.Get("matchExpressions").Items() {
		key := term.Get("key").Text()
		value, isGiven := flat[key].(string)
		isAmong := isGiven && slices.Contains(term.Get("values").Texts(), value)
		isMet, isKnown := map[string]bool{"In": isAmong, "NotIn": !isAmong, "Exists": isGiven, "DoesNotExist": !isGiven}[term.Get("operator").Text()]
		if !isKnown {
			return false, errorAt(term, "a selector's operator is In, NotIn, Exists or DoesNotExist")
		}
		require(key, isMet)
	}
	return isSelected, nil
}

func errorAt(field manifest.Field, format string, args ...any) error {
	at := field.Place()
	return &manifest.Error{File: at.Resource.File, Line: at.Line, Err: fmt.Errorf(format, args...)}
}

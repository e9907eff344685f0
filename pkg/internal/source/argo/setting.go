package argo

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// setting is a field of a source, as its override files leave it. It has each value that was given, the weakest first.
// Argo CD decodes a file over what it has, so a null unsets nothing.
type setting []manifest.Field

func (s setting) get(keys ...string) (below setting) {
	for _, layer := range s {
		if field := layer.Get(keys...); field.Exists() {
			below = append(below, field)
		}
	}
	return below
}

// field gives the value that counts.
func (s setting) field() manifest.Field {
	if len(s) == 0 {
		return manifest.Field{}
	}
	return s[len(s)-1]
}

func (s setting) text() string { return s.field().Text() }

func (s setting) isOn() bool {
	isOn, _ := s.field().Bool()
	return isOn
}

// items gives those of the last list. Each keeps the fields that it leaves out from the earlier item in its position.
func (s setting) items() []setting {
	var items []setting
	for _, layer := range s {
		earlier := items
		items = nil
		for i, item := range layer.Items() {
			var under setting
			if i < len(earlier) {
				under = earlier[i]
			}
			items = append(items, append(under, item))
		}
	}
	return items
}

// textMap merges the maps.
func (s setting) textMap() map[string]string {
	all := map[string]string{}
	for _, layer := range s {
		for key, value := range layer.Entries() {
			if value.Exists() {
				all[key] = value.Text()
			}
		}
	}
	return all
}

// isZero reports whether Go would take a value for one that was not given.
func isZero(value *syntax.Node) bool {
	if value == nil || value.Kind == syntax.Null {
		return true
	}
	isOn, _ := syntax.ParseBool(value.Text)
	return value.Kind == syntax.Boolean && !isOn || value.Text == "" && len(value.Kids) == 0
}

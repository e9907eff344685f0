package schema

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// maxDefaults bounds the bytes that defaults add to one value. Defaults inside defaults multiply.
const maxDefaults = 1 << 20

// WithDefaults fills in the defaults below a decoded value, as the API server does: inside objects
// that exist, and in place of a null. Past maxDefaults, it fills in a placeholder.
func (s *Schema) WithDefaults(value any) any {
	var d defaulter
	return d.fill(value, s)
}

type defaulter struct{ added int }

func (d *defaulter) fill(value any, s *Schema) any {
	if s == nil {
		return value
	}
	if value == nil && !s.Nullable {
		value = d.defaultOf(s)
	}
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = d.fill(value[i], s.items)
		}
	case map[string]any:
		for _, key := range s.defaulted {
			if _, present := value[key]; !present {
				value[key] = d.defaultOf(s.properties[key])
			}
		}
		// The order decides which defaults pass the bound.
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = d.fill(value[key], s.below(key))
		}
	}
	return value
}

func (d *defaulter) defaultOf(s *Schema) any {
	d.added += s.defaultSize
	if s.Default != nil && d.added > maxDefaults {
		return "${default}"
	}
	return runtime.DeepCopyJSONValue(s.Default)
}

// DropNulls deletes the null fields below a decoded value, as the API server does when it stores a manifest.
func (s *Schema) DropNulls(value any) {
	s.drop(value, func(block *Schema, key string, held any) bool {
		return held == nil && block.below(key) != nil && !block.below(key).Nullable
	})
}

// DropUnknown deletes the fields that the schema lacks, which the API server never stores.
func (s *Schema) DropUnknown(value any) {
	s.drop(value, func(block *Schema, key string, _ any) bool {
		return block.below(key) == nil && !block.takesAnyKey() && !manifest.IsPlaceholder(key)
	})
}

func (s *Schema) drop(value any, isDropped func(block *Schema, key string, held any) bool) {
	if s == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.items.drop(item, isDropped)
		}
	case map[string]any:
		for key, held := range value {
			if isDropped(s, key, held) {
				delete(value, key)
			}
			s.below(key).drop(held, isDropped)
		}
	}
}

// Faults judges a value that nothing will complete, as a variable's.
func (s *Schema) Faults(value manifest.Field) []Fault {
	w := walk{nullsKept: true}
	w.visit(value, s, false)
	return w.faults
}

// HasDefaultingWebhook reports whether a stored resource may hold more than its manifest and its CRD's defaults.
func (s *Schema) HasDefaultingWebhook() bool {
	defaulted, _ := s.Extensions.GetBool("x-has-defaulting-webhook")
	return defaulted
}

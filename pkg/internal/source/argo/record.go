package argo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Record tells our annotations from the user's. A mapping of the values that has the record holds some of ours.
type Record struct {
	// IsKey is true of the record's own key, and IsFigure of any other that we may write.
	IsKey, IsFigure func(key string) bool
	// WithoutOurs gives some annotations less the record and what that owns.
	WithoutOurs func(map[string]string) map[string]string
}

// figures are the entries of a mapping under the keys that we may write, and blocks has those by the mapping's JSON pointer.
type (
	figures = map[string]string
	blocks  = map[string]figures
)

func (r Record) mayWrite(key string) bool { return r.IsKey(key) || r.IsFigure(key) }

func (r Record) figuresIn(value any) figures {
	found := figures{}
	entries, _ := value.(chart.Values)
	for key, entry := range entries {
		if r.mayWrite(key) && entry != nil {
			found[key] = fmt.Sprint(entry)
		}
	}
	return found
}

func (r Record) isIn(entries chart.Values) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(entries)), r.IsKey)
}

// isAmong reports whether some values hold annotations of ours.
func (r Record) isAmong(documents []manifest.Field) bool {
	found := blocks{}
	r.addBlocks(found, valuesOf(documents), "")
	return len(found) > 0
}

// addBlocks finds the mappings at or below a value that have the record.
func (r Record) addBlocks(found blocks, value any, pointer string) {
	switch value := value.(type) {
	case chart.Values:
		if r.isIn(value) {
			found[pointer] = r.figuresIn(value)
		}
		for key, entry := range value {
			r.addBlocks(found, entry, pointer+manifest.Pointer(key))
		}
	case []any:
		for i, item := range value {
			r.addBlocks(found, item, pointer+manifest.Pointer(strconv.Itoa(i)))
		}
	}
}

// stripped gives a copy without what we own, and without the mappings that held nothing else.
func (r Record) stripped(value any) any {
	return pruned(value, func(entries chart.Values) {
		if r.isIn(entries) {
			r.setFigures(entries, r.WithoutOurs(r.figuresIn(entries)))
		}
	})
}

// setFigures leaves one that agrees as it is written, such as a number.
func (r Record) setFigures(entries chart.Values, wanted figures) {
	present := r.figuresIn(entries)
	for key := range present {
		if _, isWanted := wanted[key]; !isWanted {
			delete(entries, key)
		}
	}
	for key, text := range wanted {
		if present[key] != text {
			entries[key] = text
		}
	}
}

// pruned copies a value, and edits each mapping of the copy. An entry goes if the edits have emptied it.
func pruned(value any, edit func(chart.Values)) any {
	switch value := value.(type) {
	case chart.Values:
		copied := chart.Values{}
		for key, entry := range value {
			copied[key] = pruned(entry, edit)
			before, _ := entry.(chart.Values)
			if after, _ := copied[key].(chart.Values); len(before) > 0 && len(after) == 0 {
				delete(copied, key)
			}
		}
		edit(copied)
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = pruned(item, edit)
		}
		return copied
	}
	return value
}

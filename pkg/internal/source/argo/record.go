package argo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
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

// Without gives an Application or a set as it is whatever annotations its inline values have. A text of values is parsed for that.
func (r Record) Without(resource *manifest.Resource) manifest.Field {
	if !resource.Is(Group, Kind) && !resource.Is(Group, SetKind) {
		return resource.Root()
	}
	var edit func(chart.Values)
	edit = func(entries chart.Values) {
		r.setFigures(entries, nil)
		text, _ := entries["values"].(string)
		if file, err := manifest.Parse("", []byte(text)); text != "" && err == nil && !file.Templated && len(file.Parsed) == 1 {
			entries["values"] = pruned(file.Documents()[0].Value(), edit)
		} else if _, isText := entries["values"].(string); isText && err == nil && len(file.Parsed) == 0 {
			delete(entries, "values")
		}
	}
	return resource.Making(nodeOf(pruned(resource.Root().Value(), edit))).Root()
}

// nodeOf gives a decoded value as new text would have it.
func nodeOf(value any) syntax.Node {
	switch value := value.(type) {
	case chart.Values:
		n := syntax.NewStringMap()
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.Put(key, nodeOf(value[key]))
		}
		return n
	case []any:
		n := syntax.Node{Kind: syntax.Sequence}
		for _, item := range value {
			n.Kids = append(n.Kids, nodeOf(item))
		}
		return n
	case string:
		return syntax.NewString(value)
	case bool:
		return syntax.Node{Kind: syntax.Boolean, Text: strconv.FormatBool(value)}
	case nil:
		return syntax.Node{}
	}
	return syntax.Node{Kind: syntax.Number, Text: fmt.Sprint(value)}
}

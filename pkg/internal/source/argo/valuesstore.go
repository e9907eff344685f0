package argo

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// valuesStore is some values as a file has them, where annotations can be kept.
type valuesStore struct {
	record  Record
	written manifest.Field
	values  chart.Values
	present blocks
	// turnInto gives the writes after which it has other values.
	turnInto func(chart.Values) (source.Writes, error)
}

func (r Record) newStore(written manifest.Field) *valuesStore {
	s := &valuesStore{record: r, written: written, values: valuesOf([]manifest.Field{written}), present: blocks{}}
	r.addBlocks(s.present, s.values, "")
	return s
}

// holding gives the writes after which the store has some blocks of ours, and no other.
func (s *valuesStore) holding(wanted blocks) (source.Writes, error) {
	next := s.record.stripped(s.values).(chart.Values)
	for pointer, figures := range wanted {
		entries := mappingAt(next, manifest.PointerSteps(pointer))
		if entries == nil {
			return source.Writes{}, errors.New("the values have something else than a mapping at its values-path")
		}
		s.record.setFigures(entries, figures)
	}
	return s.turnInto(next)
}

// mappingAt makes the mappings that are absent. It gives nil if something else is in the way.
func mappingAt(value any, steps []string) chart.Values {
	for _, step := range steps {
		if entries, isMap := value.(chart.Values); isMap && entries[step] == nil {
			entries[step] = chart.Values{}
		}
		value = stepInto(value, step)
	}
	entries, _ := value.(chart.Values)
	return entries
}

// editsBetween takes two values that differ only in their mappings' entries.
func editsBetween(at manifest.Target, now, next any) (edits []splice.Edit) {
	if items, isList := next.([]any); isList {
		for i, item := range items {
			index := strconv.Itoa(i)
			edits = append(edits, editsBetween(at.Below(index), stepInto(now, index), item)...)
		}
		return edits
	}
	had, _ := now.(chart.Values)
	has, _ := next.(chart.Values)
	own := splice.Edit{Target: at, Set: map[string]syntax.Node{}}
	for _, key := range slices.Sorted(maps.Keys(had)) {
		if _, stays := has[key]; !stays {
			own.Remove = append(own.Remove, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(has)) {
		if text, isText := has[key].(string); !isText {
			edits = append(edits, editsBetween(at.Below(key), had[key], has[key])...)
		} else if had[key] != text {
			own.Set[key] = syntax.NewString(text)
		}
	}
	if len(own.Set)+len(own.Remove) > 0 {
		edits = append(edits, own)
	}
	return edits
}

// passesAnchor reports whether some steps lead through a value that an alias shares. To write there would turn the alias into a copy.
func (s *valuesStore) passesAnchor(steps []string) bool {
	n := new(s.written.Node())
	for _, step := range steps {
		i, err := strconv.Atoi(step)
		switch {
		case n.Kind == syntax.Sequence && err == nil && i >= 0 && i < len(n.Kids):
			n = &n.Kids[i]
		case n.Get(step) == nil:
			return false
		case n.Index(step) < 0: // it is merged in
			return true
		default:
			n = n.Get(step)
		}
		if n.Anchor != 0 {
			return true
		}
	}
	return false
}

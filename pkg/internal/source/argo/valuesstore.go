package argo

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// valuesStore is some values as a file has them, where annotations can be kept.
type valuesStore struct {
	record  Record
	values  chart.Values
	present blocks
	// turnInto gives the writes after which it has other values.
	turnInto func(chart.Values) (source.Writes, error)
}

func (r Record) newStore(written manifest.Field) *valuesStore {
	s := &valuesStore{record: r, values: valuesOf([]manifest.Field{written}), present: blocks{}}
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

var errNotPlain = errors.New("the values are not one plain YAML mapping")

// onlyDocument gives nil for a text that has nothing but comments.
func onlyDocument(file *manifest.File) (*manifest.Resource, error) {
	documents := slices.DeleteFunc(file.Documents(), func(document manifest.Field) bool { return !document.Exists() })
	switch {
	case len(documents) == 0:
		return nil, nil
	case len(documents) > 1 || file.Templated || !documents[0].IsMap() || documents[0].Resource().Segment == nil:
		return nil, errNotPlain
	}
	return documents[0].Resource(), nil
}

// appended gives a text with no values of its own, and then some.
func appended(text []byte, values chart.Values) []byte {
	block, _ := yaml.Marshal(values) // maps and strings
	newline := syntax.NewlineOf(text)
	if !syntax.EndsInBreak(text) {
		text = slices.Concat(text, []byte(newline))
	}
	return slices.Concat(text, bytes.ReplaceAll(block, []byte("\n"), []byte(newline)))
}

func (r Record) storeInFile(file *manifest.File) (*valuesStore, error) {
	document, err := onlyDocument(file)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", file.Name, err)
	}
	if document == nil {
		s := r.newStore(manifest.Field{})
		s.turnInto = func(next chart.Values) (source.Writes, error) {
			filled := atomicfile.File{Path: file.Name, Was: append([]byte{}, file.Data...), Content: appended(file.Text, next)}
			return source.Writes{Files: []atomicfile.File{filled}}, nil
		}
		return s, nil
	}
	s := r.newStore(document.Root())
	s.turnInto = func(next chart.Values) (source.Writes, error) {
		return checked(editsBetween(manifest.Target{Resource: document}, s.values, next))
	}
	return s, nil
}

// checked makes sure that the text of a file can take some edits.
func checked(edits []splice.Edit) (source.Writes, error) {
	if edits == nil {
		return source.Writes{}, nil
	}
	_, err := splice.Apply(edits[0].Resource.Source, edits)
	return source.Writes{Edits: edits}, err
}

// storeInObject takes a source. A valuesObject that held nothing else goes, since it would hide a text.
func (r Record) storeInObject(holder manifest.Target) (*valuesStore, error) {
	helm := holder.Below(helmType)
	s := r.newStore(helm.Field().Get("valuesObject"))
	s.turnInto = func(next chart.Values) (source.Writes, error) {
		switch {
		case len(next) > 0:
			return checked(editsBetween(helm.Below("valuesObject"), s.values, next))
		case helm.Field().Len() > 1:
			return checked([]splice.Edit{{Target: helm, Remove: []string{"valuesObject"}}})
		}
		return checked([]splice.Edit{{Target: holder, Remove: []string{helmType}}})
	}
	return s, nil
}

// storeInText takes a source.
func (r Record) storeInText(holder manifest.Target) (*valuesStore, error) {
	helm := holder.Below(helmType)
	file, err := manifest.Parse("", []byte(helm.Field().Get("values").Text()))
	if err != nil {
		return nil, errNotPlain
	}
	document, err := onlyDocument(file)
	if err != nil {
		return nil, err
	}
	s := r.newStore(manifest.Field{})
	if document != nil {
		s = r.newStore(document.Root())
	}
	s.turnInto = func(next chart.Values) (source.Writes, error) {
		text := appended(file.Text, next)
		if document != nil {
			edited, err := splice.Apply(file, editsBetween(manifest.Target{Resource: document}, s.values, next))
			if err != nil {
				return source.Writes{}, errNotPlain
			}
			text = edited.Text()
		}
		lines := strings.TrimSuffix(string(text), "\n") + "\n" // so that it is written as a block
		return checked([]splice.Edit{{Target: helm, Set: splice.Strings(map[string]string{"values": lines})}})
	}
	return s, nil
}

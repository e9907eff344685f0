package argo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/atomicfile"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// The forms in which a file has values: as the whole of it, as an object in a source, or as a text there.

var errNotPlain = errors.New("its values are no YAML mapping")

// documentsIn leaves out those that are empty.
func documentsIn(file *manifest.File) []manifest.Field {
	return slices.DeleteFunc(file.Documents(), func(document manifest.Field) bool { return !document.Exists() })
}

// valuesText is a file of values, or a text. Ours go into its first document, which every Helm reads.
type valuesText struct {
	file *manifest.File
	// first is absent if it has no value yet.
	first manifest.Field
}

func openText(file *manifest.File) (valuesText, error) {
	t := valuesText{file: file}
	documents := documentsIn(file)
	switch {
	case len(documents) == 0 || len(documents) == 1 && documents[0].IsMap() && documents[0].Len() == 0:
	case !documents[0].IsMap() || documents[0].Resource().Segment == nil:
		return t, errNotPlain
	default:
		t.first = documents[0]
	}
	return t, nil
}

func (t valuesText) editsTo(next chart.Values) []splice.Edit {
	edits := editsBetween(manifest.Target{Resource: t.first.Resource()}, t.first.Value(), next)
	for i := range edits {
		edits[i].IsAmongValues = true
	}
	return edits
}

// with gives the text with other values.
func (t valuesText) with(values chart.Values) ([]byte, error) {
	if !t.first.Exists() {
		return t.filledWith(values)
	}
	edited, err := splice.Apply(t.file, t.editsTo(values))
	return edited.Text(), err
}

var emptyValue = source.Pattern(`(?m)^(\{\s*\}|null|Null|NULL|~)[ \t]*(\r?\n)?`)

// filledWith gives a text that has no value yet, with some.
func (t valuesText) filledWith(values chart.Values) ([]byte, error) {
	block, _ := yaml.Marshal(values) // maps and strings
	if filepath.Ext(t.file.Name) == ".json" {
		block, _ = json.MarshalIndent(values, "", "  ")
		block = append(block, '\n')
	}
	newline := []byte(syntax.NewlineOf(t.file.Text))
	text := emptyValue().ReplaceAll(t.file.Text, nil)
	if !syntax.EndsInBreak(text) {
		text = append(text, newline...)
	}
	text = append(text, bytes.ReplaceAll(block, []byte("\n"), newline)...)
	if _, err := manifest.Parse("", text); err != nil {
		return nil, errNotPlain
	}
	return text, nil
}

func (r Record) storeInFile(file *manifest.File) (*valuesStore, error) {
	text, err := openText(file)
	if err != nil {
		return nil, fmt.Errorf("%s is no YAML mapping", file.Name)
	}
	s := r.newStore(text.first)
	s.turnInto = func(next chart.Values) (source.Writes, error) {
		if text.first.Exists() {
			return checked(text.editsTo(next))
		}
		content, err := text.filledWith(next)
		filled := atomicfile.File{Path: file.Name, Was: append([]byte{}, file.Data...), Content: content, HoldsValues: true}
		return source.Writes{Files: []atomicfile.File{filled}}, err
	}
	return s, nil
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
	text, err := openText(file)
	if err != nil {
		return nil, err
	}
	s := r.newStore(text.first)
	s.turnInto = func(next chart.Values) (source.Writes, error) {
		filled, err := text.with(next)
		if err != nil {
			return source.Writes{}, errNotPlain
		}
		lines := strings.TrimSuffix(string(filled), "\n") + "\n" // so that it is written as a block
		return checked([]splice.Edit{{Target: helm, Set: splice.Strings(map[string]string{"values": lines})}})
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

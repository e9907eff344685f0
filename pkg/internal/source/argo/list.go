package argo

import (
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (s *set) listRows(list manifest.Field) (rows []row, err error) {
	for _, element := range list.Get("elements").Items() {
		each, err := rowIn(element)
		if err == nil && !s.dialect.isGo() {
			each.params, err = flatElement(element)
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, each)
	}
	text := list.Get("elementsYaml")
	if text.Text() == wildcard {
		return append(rows, unknownRows(source.At(text.Place(), "these elements are not known"))...), nil
	}
	documents, err := text.Embedded()
	if err != nil || len(documents) == 0 {
		return rows, err
	}
	if documents[0].Exists() && !documents[0].IsList() {
		return nil, errorAt(text, "this should be a list")
	}
	for _, element := range documents[0].Items() {
		each, err := rowIn(element)
		if err != nil {
			return nil, err
		}
		rows = append(rows, each)
	}
	return rows, nil
}

func rowIn(block manifest.Field) (row, error) {
	r := row{params: params{}, fields: []manifest.Field{block}}
	if block.Exists() && block.Decode(&r.params) != nil {
		return r, errorAt(block, "a generator takes a mapping here")
	}
	return r, nil
}

// flatElement takes only strings, and a mapping of them under values.
func flatElement(element manifest.Field) (params, error) {
	flat := params{}
	for key, value := range element.Entries() {
		entries := map[string]manifest.Field{key: value}
		if key == "values" && value.IsMap() {
			clear(entries)
			for inner, entry := range value.Entries() {
				entries["values."+inner] = entry
			}
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if !entries[name].IsString() {
				return nil, errorAt(entries[name], "without goTemplate, %s must be a string; put it in quotes", name)
			}
			flat[name] = entries[name].Text()
		}
	}
	return flat, nil
}

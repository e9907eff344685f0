package argo

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// valuesLayer is one of the texts that Helm merges into a chart's values.
type valuesLayer struct {
	// name is a file's path, or that of the place of inline values.
	name, title string
	documents   []manifest.Field
	// text is as it stands. bareText and users lack what we keep in it.
	text, bareText []byte
	users          chart.Values
	// store is nil if it may not be written, and obstacle then says why.
	store    *valuesStore
	obstacle error
	// hidesText says that only our annotations make a valuesObject, beside a text of the user's.
	hidesText bool
}

func (l *valuesLayer) holdsOurs() bool { return l.store != nil && len(l.store.present) > 0 }

// placeOf gives that of the block at some keys.
func (l *valuesLayer) placeOf(keys []string) finding.Place {
	return l.documents[0].Get(keys...).Place()
}

// take sets the values. What we keep in them stays if it cannot be written anew.
func (l *valuesLayer) take(values chart.Values, text []byte, record Record) {
	l.text, l.bareText, l.users = text, text, values
	if l.holdsOurs() {
		l.users = record.stripped(values).(chart.Values)
		l.bareText, _ = json.Marshal(l.users) // they were decoded from JSON
	}
}

func (r *release) readValues() {
	if path := r.tree().Real(filepath.Join(r.folder, chart.Defaults)); r.tree().Has(path) {
		r.defaults = r.fileLayer(path)
	}
	for _, path := range r.valueFiles() {
		if layer := r.fileLayer(path); layer != nil {
			r.layers = append(r.layers, layer)
		}
	}
	r.readInlineValues()
}

// fileLayer gives nil for a file that does not parse.
func (r *release) fileLayer(path string) *valuesLayer {
	r.reads = append(r.reads, path)
	file, err := r.tree().Parse(path)
	if err != nil {
		r.FailOn(err)
		return nil
	}
	return r.valuesFiles.Get(file, func(*manifest.File) *valuesLayer {
		l := &valuesLayer{name: path, title: file.Name, documents: file.Documents()}
		l.obstacle = cmp.Or(r.tree().Unreached(file, file.Name), r.tree().Protection(file))
		if l.obstacle == nil {
			l.store, l.obstacle = r.Record.storeInFile(file)
		}
		l.take(valuesOf(l.documents), file.Text, r.Record)
		return l
	})
}

// valuesOf merges documents. Helm refuses one that is no mapping.
func valuesOf(documents []manifest.Field) chart.Values {
	all := chart.Values{}
	for _, document := range documents {
		values, _ := document.Value().(chart.Values)
		all = chart.Merged(all, values)
	}
	return all
}

// usersValues are all that the chart gets but for ours and the parameters.
func (r *release) usersValues() chart.Values {
	all := chart.Values{}
	for _, layer := range r.allLayers() {
		all = chart.Merged(all, layer.users)
	}
	return all
}

// valueAt gives nil if the steps lead to none.
func valueAt(value any, steps []string) any {
	for _, step := range steps {
		value = stepInto(value, step)
	}
	return value
}

func stepInto(value any, step string) any {
	if list, isList := value.([]any); isList {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			return list[i]
		}
	}
	entries, _ := value.(chart.Values)
	return entries[step]
}

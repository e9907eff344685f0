package argo

import (
	"encoding/json"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// readInlineValues takes the valuesObject if there is one, and else the text. Those two never merge.
func (r *release) readInlineValues() {
	text := r.helm().get("values").field()
	if r.helm().get("valuesObject") == nil && text.IsString() {
		r.readText(text)
	} else {
		r.readObjects()
		r.inline.hidesText = r.inline.holdsOurs() && len(r.inline.users) == 0 && strings.TrimSpace(text.Text()) != ""
	}
}

func (r *release) readText(text manifest.Field) {
	r.inline = r.layerIn(r.holderOf(helmType, "values"), r.Record.storeInText)
	var err error
	if r.inline.documents, err = text.Embedded(); err != nil {
		r.Fail(text.Place(), "these values are no YAML") // the parser may quote one
	}
	r.inline.take(valuesOf(r.inline.documents), []byte(text.Text()), r.Record)
	r.layers = append(r.layers, r.inline)
}

// readObjects gives the Application's own a layer, and that of each override file another.
func (r *release) readObjects() {
	for i, given := range r.settings {
		object := given.Get(helmType, "valuesObject")
		var l *valuesLayer
		switch {
		case i == 0:
			l = r.layerIn(r.ownHolderOf(helmType, "valuesObject"), r.Record.storeInObject)
			r.inline = l
		case object.Exists():
			l = r.layerIn(manifest.Target{Resource: given.Resource()}, r.Record.storeInObject)
		default:
			continue
		}
		l.documents = []manifest.Field{object}
		values := valuesOf(l.documents)
		for _, override := range r.settings[max(i, 1):].get(helmType, "valuesObject") {
			dropNulls(values, override)
		}
		text, _ := json.Marshal(values) // they were decoded from JSON
		l.take(values, text, r.Record)
		r.layers = append(r.layers, l)
	}
}

func (r *release) layerIn(holder manifest.Target, open func(manifest.Target) (*valuesStore, error)) *valuesLayer {
	l := &valuesLayer{name: nameOf(holder) + "/values", title: holder.Resource.File}
	if l.obstacle = r.obstacleAt(holder); l.obstacle == nil {
		l.store, l.obstacle = open(holder)
	}
	return l
}

// dropNulls removes the keys that an override file sets to null, as a merge patch does. Helm never sees such a null.
func dropNulls(values chart.Values, override manifest.Field) {
	for key, value := range override.Entries() {
		if !value.Exists() {
			delete(values, key)
		} else if inner, isMap := values[key].(chart.Values); isMap {
			dropNulls(inner, value)
		}
	}
}

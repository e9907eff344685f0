package argo

import (
	"encoding/json"
	"slices"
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
		objects := r.readObjects()
		r.layers = append(r.layers, objects...)
		r.inline.hidesText = areOursAlone(objects) && strings.TrimSpace(text.Text()) != ""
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
func (r *release) readObjects() (objects []*valuesLayer) {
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
		objects = append(objects, l)
	}
	return objects
}

// areOursAlone reports whether there would be no valuesObject but for our annotations.
func areOursAlone(objects []*valuesLayer) bool {
	isUsers := func(l *valuesLayer) bool { return l.documents[0].Exists() && (!l.holdsOurs() || len(l.users) > 0) }
	return slices.ContainsFunc(objects, (*valuesLayer).holdsOurs) && !slices.ContainsFunc(objects, isUsers)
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

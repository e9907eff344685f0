package argo

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

var errNotTaken = errors.New("the chart does not take a group's annotations from its values-path, or a later value overrides them")

const noPath = "add to the annotations in %s, where $name is a key that is unique to the group: " +
	"`" + declared.ValuesPathAnnotation + ": capacity.{{ $name }}` and " +
	"`{{- with get (default dict $.Values.capacity) $name }}{{ toYaml . | nindent %d }}{{ end }}`"

// Patch puts the annotations of each group at its values-path, in values that only this Application has.
func (r *release) Patch(_ source.Output, edits []splice.Edit) source.Patch {
	patch := source.Patch{IfUndone: errNotTaken, Title: "the annotations in its values"}
	wanted := map[*valuesLayer]blocks{}
	users := r.usersValues()
	for _, e := range edits {
		if why := r.place(e, users, wanted); why != nil {
			patch.Refusals = append(patch.Refusals, source.Refusal{Edit: e, Why: why})
		}
	}
	if patch.Refusals != nil {
		r.keepUnclaimed(wanted)
	}
	for _, layer := range r.allLayers() {
		if layer.store == nil {
			continue
		}
		share := r.shareOf(layer, wanted[layer])
		patch.Shares = append(patch.Shares, share)
		if share.Changes() {
			patch.Title = "the annotations in " + layer.title
		}
	}
	if len(wanted[r.inline]) > 0 {
		patch.IfShared = source.SharedError("others have the same inline values, and may need other figures; " + r.adviceOnFiles())
	}
	return patch
}

// keepUnclaimed leaves the blocks at any other path as they are, since a group that takes no new one may have its figures from there.
func (r *release) keepUnclaimed(wanted map[*valuesLayer]blocks) {
	isClaimed := map[string]bool{}
	for _, each := range wanted {
		for pointer := range each {
			isClaimed[pointer] = true
		}
	}
	for _, layer := range r.allLayers() {
		if !layer.holdsOurs() {
			continue
		}
		kept := maps.Clone(layer.store.present)
		maps.DeleteFunc(kept, func(pointer string, _ figures) bool { return isClaimed[pointer] })
		maps.Copy(kept, wanted[layer])
		wanted[layer] = kept
	}
}

// place adds an edit to what is wanted of a layer, or says why none can take it.
func (r *release) place(e splice.Edit, users chart.Values, wanted map[*valuesLayer]blocks) error {
	if strings.HasPrefix(e.Resource.Kind, "AWS") {
		return errors.New("a chart's values take only the annotations of a group, and no tags of its pool")
	}
	path := e.Field().Get(declared.ValuesPathAnnotation).Text()
	if path == "" {
		return fmt.Errorf(noPath, e.Resource.File, 2*len(e.Path))
	}
	steps := keysFor(path, e.Resource, users)
	layer, err := r.layerFor(steps, users)
	if err != nil {
		return err
	}

	figures, err := r.figuresAfter(e, layer, steps)
	if err != nil {
		return err
	}
	pointer := manifest.Pointer(steps...)
	if layer.store.passesAnchor(steps) && !maps.Equal(figures, layer.store.present[pointer]) {
		return fmt.Errorf("its values-path leads through a YAML anchor or alias in %s; give it a key apart from that", layer.title)
	}
	if wanted[layer] == nil {
		wanted[layer] = blocks{}
	}
	if other, isTaken := wanted[layer][pointer]; isTaken && !maps.Equal(other, figures) {
		return errors.New("a group with another node has the same values-path; give each its own")
	}
	wanted[layer][pointer] = figures
	return nil
}

// figuresAfter gives the user's at some steps in a layer, with an edit made.
func (r *release) figuresAfter(e splice.Edit, layer *valuesLayer, steps []string) (figures, error) {
	built := e.Field().TextMap()
	all := r.Record.figuresIn(valueAt(r.Record.stripped(layer.store.values), steps))
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(e.Set)), e.Remove) {
		if built[key] != all[key] { // a copy would hide each later edit of it
			return nil, fmt.Errorf("the chart or other values set %s; move that to its values-path in %s", key, layer.title)
		}
		delete(all, key)
	}
	for key, value := range e.Set {
		all[key] = value.Text
	}
	return all, nil
}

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

// Patch puts the annotations of each group at its values-path, in values that only this Application has.
func (r *release) Patch(_ source.Output, edits []splice.Edit) source.Patch {
	patch := source.Patch{IfUndone: errNotTaken}
	wanted := map[*valuesLayer]blocks{}
	users := r.usersValues()
	for _, e := range edits {
		if why := r.place(e, users, wanted); why != nil {
			patch.Refusals = append(patch.Refusals, source.Refusal{Edit: e, Why: why})
		}
	}
	for _, layer := range r.allLayers() {
		if layer.store != nil {
			patch.Shares = append(patch.Shares, r.shareOf(layer, wanted[layer]))
		}
	}
	return patch
}

const noPath = "add to the annotations in %s, with $name for the group's own: " +
	"`" + declared.ValuesPathAnnotation + ": capacity.{{ $name }}` and " +
	"`{{- with get (default dict $.Values.capacity) $name }}{{ toYaml . | nindent %d }}{{ end }}`"

// place adds an edit to what is wanted of a layer, or says why none can take it.
func (r *release) place(e splice.Edit, users chart.Values, wanted map[*valuesLayer]blocks) error {
	if !slices.Equal(e.Path[max(len(e.Path)-2, 0):], []string{"metadata", "annotations"}) || strings.HasPrefix(e.Resource.Kind, "AWS") {
		return errors.New("a chart's values take only the annotations of a group, and no tags of its pool")
	}
	has := e.Field().TextMap()
	if has[declared.ValuesPathAnnotation] == "" {
		return fmt.Errorf(noPath, e.Resource.File, 2*len(e.Path))
	}
	steps := keysOf(has[declared.ValuesPathAnnotation], users)
	layer, err := r.layerFor(steps, users)
	if err != nil {
		return err
	}
	figures := r.Record.figuresIn(valueAt(r.Record.stripped(layer.store.values), steps))
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(e.Set)), e.Remove) {
		if has[key] != figures[key] { // a copy would hide each later edit of it
			return fmt.Errorf("the chart or other values set %s; move that to its values-path in %s", key, layer.title)
		}
		figures[key] = e.Set[key].Text
	}
	maps.DeleteFunc(figures, func(key, _ string) bool { return slices.Contains(e.Remove, key) })
	if wanted[layer] == nil {
		wanted[layer] = blocks{}
	}
	pointer := manifest.Pointer(steps...)
	if other, isTaken := wanted[layer][pointer]; isTaken && !maps.Equal(other, figures) {
		return errors.New("a group with another node has the same values-path; give each its own")
	}
	wanted[layer][pointer] = figures
	return nil
}

// layerFor gives the last values file that only this Application uses, or else its inline values.
// Helm replaces a list whole, so one on the way leaves no choice.
func (r *release) layerFor(steps []string, users chart.Values) (*valuesLayer, error) {
	isOwn := func(layer *valuesLayer) bool { return !r.UseOf(layer.name).IsShared }
	for end := range steps {
		if _, isList := valueAt(users, steps[:end]).([]any); !isList {
			continue
		}
		for _, layer := range slices.Backward(r.allLayers()) {
			if valueAt(layer.users, steps[:end]) == nil {
				continue
			}
			if !isOwn(layer) && layer != r.inline {
				const shared = "its values-path is in the list %s of %s, which others use too; give it a key outside any list"
				return nil, fmt.Errorf(shared, strings.Join(steps[:end], "."), layer.title)
			}
			return layer, layer.obstacle
		}
	}
	firstInline := slices.Index(r.layers, r.inline)
	files := slices.Clone(r.layers[:firstInline])
	slices.Reverse(files)
	for _, layer := range append(files, r.layers[firstInline:]...) {
		if layer.store != nil && isOwn(layer) {
			return layer, nil
		}
	}
	if r.inline.obstacle != nil {
		return nil, fmt.Errorf("it has no values file of its own, and %w", r.inline.obstacle)
	}
	return r.inline, nil
}

var keyPattern = source.Pattern(`(?:\\.|[^.\[\]\\])+`)

// keysOf splits a path as Helm's --set does. But keys with dots between are one if the values have that.
func keysOf(path string, values any) (keys []string) {
	written := keyPattern().FindAllString(path, -1)
	for len(written) > 0 {
		count := len(written)
		for count > 1 && stepInto(values, strings.Join(written[:count], ".")) == nil {
			count--
		}
		key := strings.ReplaceAll(strings.Join(written[:count], "."), `\`, "")
		keys = append(keys, key)
		values = stepInto(values, key)
		written = written[count:]
	}
	return keys
}

// valuesShare is the blocks that one Application wants in some values.
type valuesShare struct {
	layer  *valuesLayer
	wanted blocks
	useOf  func(string) source.Use
}

func (r *release) shareOf(layer *valuesLayer, wanted blocks) source.Share {
	return valuesShare{layer: layer, wanted: wanted, useOf: r.UseOf}
}

func (s valuesShare) Store() string { return s.layer.name }
func (s valuesShare) Changes() bool {
	return !maps.EqualFunc(s.wanted, s.layer.store.present, maps.Equal)
}

// Join writes only if every root that has these values is seen, and wants the same.
func (s valuesShare) Join(all []source.Share) (source.Writes, error) {
	if !slices.ContainsFunc(all, source.Share.Changes) {
		return source.Writes{}, nil
	}
	differs := func(other source.Share) bool {
		return !maps.EqualFunc(s.wanted, other.(valuesShare).wanted, maps.Equal)
	}
	switch {
	case !slices.ContainsFunc(all, differs) && len(all) >= s.useOf(s.layer.name).Count:
		return s.layer.store.holding(s.wanted)
	case s.layer.isInline:
		return source.Writes{}, fmt.Errorf("%w, and may need different values; give each Application a values file of its own", source.ErrShared)
	}
	return source.Writes{}, fmt.Errorf("%w: delete the generated annotations in %s, which not all of its users can be shown to do without", source.ErrShared, s.layer.title)
}

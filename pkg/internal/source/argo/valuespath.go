package argo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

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

var subchartPattern = source.Pattern(`/charts/([^/]+)`)

// keysFor gives those that lead from the top of the values to a values-path. A dependency has its own under its name.
func keysFor(path string, group *manifest.Resource, values chart.Values) []string {
	var scope []string
	above, _, _ := strings.Cut(group.InFile().Template, "/templates/")
	for _, match := range subchartPattern().FindAllStringSubmatch(above, -1) {
		scope = append(scope, match[1])
	}
	whole := keysOf(path, values)
	within := slices.Concat(scope, keysOf(path, valueAt(values, scope)))
	startsAtTop := len(whole) > len(scope) && slices.Equal(whole[:len(scope)], scope) && valueAt(values, within[:len(scope)+1]) == nil
	if startsAtTop || len(whole) > 0 && whole[0] == "global" {
		return whole
	}
	return within
}

// layerFor gives the last values file that only this Application uses, or else its inline values, or else those of a chart
// that is its alone. Failing all, it gives the inline values that it shares.
func (r *release) layerFor(steps []string, users chart.Values) (*valuesLayer, error) {
	for end := range steps {
		if _, isList := valueAt(users, steps[:end]).([]any); isList {
			return r.layerWithList(steps[:end])
		}
	}
	candidates := slices.Clone(r.files())
	slices.Reverse(candidates)
	for _, layer := range slices.Concat(candidates, r.layers[len(candidates):], r.allLayers()) {
		if layer.store != nil && r.isOwn(layer) {
			return layer, nil
		}
	}
	if r.inline.obstacle != nil {
		return nil, fmt.Errorf("%w; %s", r.inline.obstacle, r.adviceOnFiles())
	}
	return r.inline, nil
}

// layerWithList gives the last that has a list, since Helm replaces one whole.
func (r *release) layerWithList(steps []string) (*valuesLayer, error) {
	var last *valuesLayer
	for _, layer := range r.allLayers() {
		if valueAt(layer.users, steps) != nil {
			last = layer
		}
	}
	if !r.isOwn(last) && last != r.inline {
		const shared = "its values-path is in the list %s of %s, which others use too; give it a key outside any list"
		return nil, fmt.Errorf(shared, strings.Join(steps, "."), last.title)
	}
	return last, last.obstacle
}

func (r *release) isOwn(layer *valuesLayer) bool { return !r.UseOf(layer.name).IsShared }

func (r *release) files() []*valuesLayer { return r.layers[:slices.Index(r.layers, r.inline)] }

// adviceOnFiles says why its last values file will not do.
func (r *release) adviceOnFiles() string {
	const advice = "give it a values file of its own"
	files := r.files()
	if len(files) == 0 {
		return advice
	}
	last := files[len(files)-1]
	if use := r.UseOf(last.name); use.IsShared {
		return fmt.Sprintf("%s (%s may use %s too)", advice, use.Besides(r.resource.String()), last.title)
	}
	return fmt.Sprintf("%s (%v)", advice, last.obstacle)
}

package argo

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// givenValue is one that the chart gets, with the keys that lead to it.
type givenValue struct {
	keys []string
	at   manifest.Field
}

// trace gives a build the chart's resources. Each value keeps the place that set it.
func (r *release) trace(rendered *manifest.File, built *source.Output) {
	given := r.givenValues()
	for _, resource := range rendered.Resources {
		traced, err := resource.Built(resource.Root().JSON(), func(steps []string, value string) manifest.Field {
			return r.retrace(likeliest(given[value], resource.Name, steps, value))
		})
		if err != nil {
			built.FailOn(err)
			return
		}
		built.Resources = append(built.Resources, traced)
	}
	built.IsBuilt = true
}

// givenValues has by their text those that nothing overrides, the strongest first.
func (r *release) givenValues() map[string][]givenValue {
	given := map[string][]givenValue{}
	isTaken := map[string]bool{}
	add := func(keys []string, text string, at manifest.Field) {
		if pointer := manifest.Pointer(keys...); !isTaken[pointer] {
			isTaken[pointer] = true
			given[text] = append(given[text], givenValue{keys: slices.Clone(keys), at: at})
		}
	}
	for _, p := range slices.Backward(r.parameters) {
		add(keysOf(p.Key, nil), strings.TrimSpace(p.Text), p.at)
	}
	for _, layer := range slices.Backward(r.allLayers()) {
		for _, document := range slices.Backward(layer.documents) {
			document.Leaves(nil, func(keys []string, leaf manifest.Field) { add(keys, leaf.Text(), leaf) })
		}
	}
	return given
}

// likeliest prefers a value under a key that the resource is named after, and then one with the field's own name.
func likeliest(candidates []givenValue, name string, steps []string, value string) (best manifest.Field) {
	if isOwnName := steps[0] != "spec" && len(steps) < 3; isOwnName {
		return best
	}
	bestScore := 0
	for _, candidate := range candidates {
		score := 0
		if len(value) > len("false") { // a short one could as well have come from anywhere else
			score++
		}
		if len(candidate.keys) > 0 && strings.EqualFold(candidate.keys[len(candidate.keys)-1], steps[len(steps)-1]) {
			score++
		}
		isInName := func(key string) bool { return strings.Contains("-"+name+"-", "-"+key+"-") }
		if score > 0 && slices.ContainsFunc(candidate.keys, isInName) {
			score += 2
		}
		if score > bestScore {
			best, bestScore = candidate.at, score
		}
	}
	return best
}

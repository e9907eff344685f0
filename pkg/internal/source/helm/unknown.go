package helm

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// unknown is one value that a variable or an encrypted text stands for.
type unknown struct {
	// keys lead to it, and steps do so with the indexes of lists.
	keys, steps []string
	text        string
}

func isUnknown(text string) bool { return variable.IsWhole(text) || manifest.IsEncrypted(text) }

// in gives those at or below a value, which is at its place.
func (at unknown) in(value any) (all []unknown) {
	switch value := value.(type) {
	case values:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inner := unknown{keys: append(slices.Clip(at.keys), key), steps: append(slices.Clip(at.steps), key)}
			all = append(all, inner.in(value[key])...)
		}
	case []any:
		for i, item := range value {
			inner := unknown{keys: at.keys, steps: append(slices.Clip(at.steps), strconv.Itoa(i))}
			all = append(all, inner.in(item)...)
		}
	case string:
		if at.text = value; isUnknown(value) {
			all = []unknown{at}
		}
	}
	return all
}

// String names the variable, which --var takes.
func (at unknown) String() string {
	name := strings.Join(at.keys, ".")
	if uses := (variable.Values{}).Missing(at.text); uses != nil {
		return name + ", which is not known; give it with --var " + uses[0].Name + "=VALUE"
	}
	return name + ", which is encrypted"
}

// chosenBy gives the first that some templates choose by, or nil.
func (r *release) chosenBy(needs chart.Needs) *unknown {
	for _, value := range r.unknown {
		if needs.ChoosesBy(value.keys) {
			return &value
		}
	}
	return nil
}

// isForUnknown reports whether a schema may refuse only what stands in for a value. A subchart's pointer starts at its own values.
func (r *release) isForUnknown(refusal chart.Refusal) bool {
	return slices.ContainsFunc(r.unknown, func(value unknown) bool {
		pointers := refusal.Pointers
		return slices.Contains(pointers, manifest.Pointer(value.steps...)) || len(value.steps) > 1 && slices.Contains(pointers, manifest.Pointer(value.steps[1:]...))
	})
}

// replacing copies values, with something else for each that is not known. For nil, its key is left out.
func replacing(value any, replace func(unknown string) any) any {
	switch value := value.(type) {
	case values:
		copied := values{}
		for key, item := range value {
			if replaced := replacing(item, replace); replaced != nil || item == nil {
				copied[key] = replaced
			}
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = replacing(item, replace)
		}
		return copied
	case string:
		if isUnknown(value) {
			return replace(value)
		}
	}
	return value
}

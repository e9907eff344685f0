package helm

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

var instanceType = source.Pattern(`\b[a-z][a-z0-9-]*\.(nano|micro|small|medium|\d*x?large|metal[\w-]*)\b`)

func otherTypes(text []byte) []byte { return instanceType().ReplaceAll(text, []byte("other.large")) }

// checkUnread is for whole files of values that we cannot read. They may add groups, and replace any instance type that
// no later entry sets. So the chart is rendered with those types changed.
func (r *release) checkUnread(installed chart.Release, rendered *manifest.File) {
	if r.unread == nil {
		return
	}
	installed.Chart = installed.Chart.Rewriting(otherTypes)
	if r.later != nil {
		var replaced values
		_ = json.Unmarshal(otherTypes(installed.Values), &replaced) // it is our own
		installed.Values, _ = json.Marshal(mergedValues(replaced, r.later))
	}
	other, err := r.Builder.Charts.Render(installed.Job())
	data := r.unread[len(r.unread)-1]
	switch {
	case err != nil || !slices.EqualFunc(ofNodes(rendered), ofNodes(other), agree):
		const replaced = "%s may replace the instance type; set that in values, or give the entry a targetPath"
		r.Faults.Lack(source.ChangesNodes, source.Shared(data.Ref.Place(), replaced, data.Title))
	case len(ofNodes(rendered)) == 0 || installed.Chart.MayGainGroups():
		r.Faults.Lack(source.HidesResources, source.Shared(data.Ref.Place(), "the values of %s are not known, and may add node groups", data.Title))
	default:
		r.Faults.Lack(source.HidesValues, source.Shared(data.Ref.Place(), "the values of %s are not known", data.Title))
	}
	r.Faults.Assume("%s is taken to change no default of the chart", data.Title)
}

// unknownKeys gives the key of each value that is not known, or of the list that holds it.
func unknownKeys(key string, value any) (keys []string) {
	switch value := value.(type) {
	case values:
		for _, inner := range slices.Sorted(maps.Keys(value)) {
			keys = append(keys, unknownKeys(inner, value[inner])...)
		}
	case []any:
		for _, item := range value {
			keys = append(keys, unknownKeys(key, item)...)
		}
	case string:
		if isUnknown(value) {
			keys = []string{key}
		}
	}
	return keys
}

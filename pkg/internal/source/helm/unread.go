package helm

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

var (
	instanceType = source.Pattern(`^` + source.TypeName + `$`)
	quotedType   = source.Pattern(`"` + source.TypeName + `"`)
)

// checkUnread is for whole files of values that we cannot read. They may add groups, and replace any value that no later entry sets.
func (r *release) checkUnread(installed chart.Release, rendered *manifest.File) {
	if r.unread == nil {
		return
	}
	data := r.unread[len(r.unread)-1]
	switch at := data.Ref.Place(); {
	case r.mayReplaceType(installed, rendered):
		const replaced = "%s may replace an instance type; write the type in full in values, or give its valuesFrom item a targetPath"
		r.Faults.Lack(source.ChangesNodes, source.Shared(at, replaced, data.Title))
	case len(chart.OfNodes(rendered)) == 0 || installed.Chart.MayGainGroups():
		const added = "the values of %s are not known, and may add node groups; give each valuesFrom item a targetPath"
		r.Faults.Lack(source.HidesResources, source.Shared(at, added, data.Title))
	default:
		r.Faults.Lack(source.HidesValues, source.Shared(at, "the values of %s are not known", data.Title))
	}
	r.Faults.Assume("%s is taken to change no default of the chart", data.Title)
}

// mayReplaceType renders the chart with other types in the values that win. A group's type that stays is not theirs.
func (r *release) mayReplaceType(installed chart.Release, rendered *manifest.File) bool {
	var given, other values
	_ = json.Unmarshal(installed.Values, &given) // they are our own
	winning := installed.Values
	if r.later != nil {
		winning, _ = json.Marshal(r.later)
	}
	_ = json.Unmarshal(quotedType().ReplaceAll(winning, []byte(`"other.large"`)), &other)
	installed.Values, _ = json.Marshal(chart.Merged(given, other))
	installed.Chart = installed.Chart.WithoutSchemas()

	staying := slices.DeleteFunc(typesOfGroups(rendered), func(name string) bool { return source.HasAny(winning, `"`+name+`"`) })
	if probed, err := r.Builder.Charts.Render(installed.Job()); err == nil { // a chart may know its types by name
		staying = slices.DeleteFunc(typesOfGroups(probed), func(name string) bool { return name == "other.large" })
	}
	return slices.ContainsFunc(staying, func(name string) bool { return !installed.Chart.Fixes("instanceType", name) })
}

// typesOfGroups leaves out those of control planes and bastions.
func typesOfGroups(rendered *manifest.File) (types []string) {
	var blocks []manifest.Field
	for _, r := range chart.OfNodes(rendered) {
		switch {
		case r.Kind == "ClusterClass":
			blocks = append(blocks, r.Get("spec", "workers"), r.Get("spec", "variables"))
		case r.Kind == "Cluster":
			blocks = append(blocks, r.Get("spec", "topology", "workers"), r.Get("spec", "topology", "variables"))
		case strings.HasPrefix(r.Kind, "Machine"):
			blocks = append(blocks, r.Get("spec"))
		}
	}
	named := textsIn(blocks)
	for _, r := range chart.OfNodes(rendered) {
		if strings.Contains(r.Kind, "Machine") && slices.Contains(named, r.Name) {
			blocks = append(blocks, r.Get("spec"))
		}
	}
	return slices.DeleteFunc(textsIn(blocks), func(text string) bool { return !instanceType().MatchString(text) })
}

func textsIn(blocks []manifest.Field) (texts []string) {
	for _, block := range blocks {
		block.Leaves(nil, func(_ []string, leaf manifest.Field) { texts = append(texts, leaf.Text()) })
	}
	return texts
}

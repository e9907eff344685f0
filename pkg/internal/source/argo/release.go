package argo

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
)

// release is a source that Helm renders. Argo CD has no post-renderer, so its patch is among its values.
type release struct {
	*origin
	chart *chart.Chart
	signs chart.Signs
	// defaults are the chart's own values, or nil. layers are the values files and then the inline values, with inline the Application's own.
	defaults, inline *valuesLayer
	layers           []*valuesLayer
	// parameters win over all of those.
	parameters []parameter
	// standing is its output as the values are, and bare that without what we keep in them.
	standing, bare func() source.Output
}

func (o *origin) release() source.Root {
	r := &release{origin: o, chart: o.Builder.Charts.Load(o.folder)}
	if r.chart == nil {
		return o.lacking(chart.Metadata, helmType)
	}
	r.signs = o.Builder.Charts.SignsOf(r.chart)
	r.readValues()
	r.parameters = o.parameters()
	for _, layer := range r.layers {
		r.signs.TakeValues(layer.text)
	}
	r.standing = sync.OnceValue(func() source.Output { return r.render(asItStands) })
	r.bare = sync.OnceValue(func() source.Output { return r.render(withoutOurs) })
	return r
}

func (r *release) helm() setting { return r.settings.get(helmType) }

func (r *release) chartPlace() finding.Place { return r.field.Get("path").Place() }

// allLayers has each once, the weakest first.
func (r *release) allLayers() []*valuesLayer {
	if r.defaults == nil || slices.Contains(r.layers, r.defaults) {
		return r.layers
	}
	return append([]*valuesLayer{r.defaults}, r.layers...)
}

func (r *release) holdsOurs() bool {
	return slices.ContainsFunc(r.allLayers(), (*valuesLayer).holdsOurs)
}

func (r *release) Outline() source.Outline {
	charts := r.Builder.Charts
	outline := source.Outline{Folder: r.folder, HasPatch: r.holdsOurs(), RunsHelm: charts.Enabled, Foreseen: r.Faults}
	outline.PatchesValues = r.signs.Groups
	isWanted := func(layer *valuesLayer) bool { return charts.Wants.In(layer.text) }
	outline.IsIdle = !outline.HasPatch && !slices.ContainsFunc(r.layers, isWanted)
	r.signs.Note(&outline, r.name(), r.chartPlace())
	for _, path := range r.signs.Paths {
		outline.Guesses = append(outline.Guesses, r.tree().Real(filepath.Join(r.top, path)))
	}
	for _, layer := range r.allLayers() {
		outline.Values = append(outline.Values, layer.name)
		if layer.store != nil {
			outline.Shares = append(outline.Shares, r.shareOf(layer, layer.store.present))
		}
	}
	outline.Values = slices.Compact(slices.Sorted(slices.Values(outline.Values)))
	return outline
}

func (*release) Layers() []source.Root { return nil }

func (r *release) name() string {
	return r.Vars.Fill(cmp.Or(r.helm().get("releaseName").text(), r.resource.Name))
}

func (r *release) Build(draft *source.Draft) (built source.Output) {
	switch {
	case r.Failure != nil:
		built.Faults = r.Faults
	case !r.Builder.Charts.Enabled:
		built.Faults = r.Faults
		built.Add(chart.NotRendered(r.chart, r.signs.Groups, r.chartPlace()))
	case draft.Regenerate && r.holdsOurs():
		built = r.bare()
	default:
		built = r.standing()
	}
	if built.IsBuilt {
		r.checkLeftovers(&built, draft)
	}
	built.Draft, built.Reads = draft, r.reads
	return built
}

package kustomize

import (
	"cmp"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
)

// chartEntry is a chart that a kustomization has its generator render.
type chartEntry struct {
	types.HelmChart
	at manifest.Field
	// inherits says that it takes the namespace of a kustomization, if it has none.
	inherits bool
	// chart is nil if it is not in the repository.
	chart *chart.Chart
	signs chart.Signs
	// valuesFiles has the ValuesFile, if there is one, and then the AdditionalValuesFiles.
	valuesFiles []*manifest.File
	// isRendered is false if it is left out of builds.
	isRendered bool
}

// takeCharts moves the kustomization's helmCharts out of kustomize's reach, since it would pull one that is absent.
func (l *Layer) takeCharts() {
	globals := cmp.Or(l.spec.HelmGlobals, &types.HelmGlobals{})
	written := slices.Concat(l.at.Get("helmCharts").Items(), l.at.Get("helmChartInflationGenerator").Items())
	for i, entry := range l.spec.HelmCharts {
		at := l.at // kustomize takes a key in any case
		if len(written) == len(l.spec.HelmCharts) {
			at = written[i]
		}
		l.addChart(chartEntry{HelmChart: entry, at: at, inherits: true}, globals.ChartHome)
	}
	l.spec.HelmCharts = nil
	l.spec.HelmGlobals = nil
}

// takeChartConfig does the same for the generator's own config.
func (l *Layer) takeChartConfig(config *manifest.Resource, at manifest.Field) {
	var given struct {
		types.HelmGlobals
		types.HelmChart
	}
	if err := config.Root().Decode(&given); err != nil {
		l.faults.Fail(placeIn(at), "%s", secret.WithoutQuotes(err.Error()))
		return
	}
	l.addChart(chartEntry{HelmChart: given.HelmChart, at: at}, given.ChartHome)
}

func (l *Layer) addChart(entry chartEntry, home string) {
	charts := l.builder.Charts
	home = l.pathOf(cmp.Or(home, types.HelmDefaultHome))
	if entry.Version != "" && entry.Repo != "" {
		home = filepath.Join(home, entry.Name+"-"+entry.Version)
	}
	at := placeIn(entry.at)
	if folder := source.RealPath(filepath.Join(home, entry.Name)); source.IsFolder(folder) {
		entry.chart = charts.Load(folder)
	}
	inline := entry.at.Get("valuesInline")
	if entry.chart == nil {
		absent := source.Shared(at, "the chart %s is not in this repository", entry.Name)
		l.faults.Add(source.Gap{Problem: absent, MayHoldGroups: source.ValuesShowGroups(inline.JSON())})
		l.charts = append(l.charts, &entry)
		return
	}
	faults := l.readValuesFiles(&entry)
	entry.signs = charts.SignsOf(entry.chart)
	for _, file := range entry.valuesFiles {
		entry.signs.TakeValues(file.Text)
		l.AddValues(file.Documents()...)
	}
	entry.signs.TakeValues(inline.JSON())
	l.AddValues(inline)
	switch {
	case !charts.Enabled && faults.Gaps == nil:
		l.faults.Add(chart.NotRendered(entry.chart, entry.signs.Groups, at))
	case faults.Gaps != nil:
		l.faults.Add(source.Gap{Problem: faults.Gaps[0].Problem, MayHoldGroups: entry.signs.Groups})
	default:
		l.faults.Include(faults)
		entry.isRendered = faults.Failure == nil
		l.addDefaults(entry.chart)
	}
	l.charts = append(l.charts, &entry)
}

// addDefaults lets a finding land in the chart's own values.
func (l *Layer) addDefaults(c *chart.Chart) {
	if file, err := l.builder.Tree.Parse(filepath.Join(c.Path, chart.Defaults)); err == nil {
		l.values = slices.Concat(file.Documents(), l.values)
	}
}

func (l *Layer) readValuesFiles(entry *chartEntry) (faults source.Faults) {
	names := entry.AdditionalValuesFiles
	if entry.ValuesFile != "" {
		names = slices.Concat([]string{entry.ValuesFile}, names)
	}
	for _, name := range names {
		path := source.RealPath(l.pathOf(name))
		if why := l.beyondReach(name, path); why != "" {
			faults.Lack(source.HidesResources, source.At(placeIn(entry.at), "the values file %s", why))
		} else if !l.builder.Tree.Has(path) {
			faults.Fail(placeIn(entry.at), "the values file %s does not exist", name)
		} else if file, err := l.builder.Tree.Parse(path); err != nil {
			faults.FailOn(err)
		} else {
			entry.valuesFiles = append(entry.valuesFiles, file)
		}
	}
	return faults
}

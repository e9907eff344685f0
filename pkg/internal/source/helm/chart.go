package helm

import (
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/flux"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// chartSpecOf gives the block that names a release's chart: its own, or that of a HelmChart. Else it says why there is none.
func chartSpecOf(o *flux.Object) (manifest.Field, *source.Problem) {
	ref := o.Spec().Get("chartRef")
	if kind := o.Spec().Get("chart", "kind"); kind.Exists() && kind.Text() != "HelmChart" {
		return kind, new(source.At(kind.Place(), "the chart is not in this repository"))
	}
	if !ref.Exists() {
		return o.Spec().Get("chart", "spec"), nil
	}
	kind, name := ref.Get("kind").Text(), ref.Get("name").Text()
	if kind == "HelmChart" {
		namespace := ref.Get("namespace").Or(o.Resource.Get("metadata", "namespace")).Text()
		if found := o.Nearby(kind, namespace, name); found.Resource != nil && found.Group == flux.SourceGroup {
			o.CheckFields(found.Resource)
			return found.Get("spec"), nil
		}
	}
	return ref, new(source.Shared(ref.Place(), "the chart of %s %s is not in this repository", kind, name))
}

// packaged gives the chart as Flux's source-controller hands it on.
func (r *release) packaged() *chart.Chart {
	isBorrowed := func(path string) bool { return r.origin.Borrows(path) != nil }
	packer := chart.Packer{Renderer: r.Builder.Charts, Faults: &r.Faults, At: r.chartPlace(), IsBorrowed: isBorrowed, Served: r.fromArtifact}
	c := packer.Pack(r.chart)
	if files := r.valuesFiles(); files != nil {
		c = r.withDefaults(c, files)
	}
	return c.ForAnyCluster()
}

func (r *release) fromArtifact(c *chart.Chart) *chart.Chart {
	served := c.Without(func(file chart.File) bool { return r.origin.Lacks(file.Path) != "" })
	if metadata, exists := c.Find(chart.Metadata); exists {
		if why := r.origin.Lacks(metadata.Path); why != "" {
			r.Faults.FailFor(source.Shared(r.chartPlace(), "%s", why))
		}
	}
	return served
}

// valuesFiles gives nil if the chart keeps its own defaults. A beta version's lone file comes first.
func (r *release) valuesFiles() []manifest.Field {
	files := r.chartSpec.Get("valuesFiles").Items()
	if lone := r.chartSpec.Get("valuesFile"); lone.Text() != "" && flux.IsBeta(lone.Resource()) {
		files = slices.Concat([]manifest.Field{lone}, files)
	}
	if len(files) == 0 {
		return nil
	}
	return files
}

// withDefaults puts the merged files in the place of the chart's own values, so a null in the release's deletes their keys.
func (r *release) withDefaults(c *chart.Chart, files []manifest.Field) *chart.Chart {
	merged := values{}
	for _, entry := range files {
		if file := r.valuesFile(entry); file != nil {
			merged = chart.Merged(merged, r.parsed(file.Text, entry))
			r.setters = append(r.setters, file.Documents()...)
		}
	}
	if _, exists := c.Find(chart.Defaults); !exists {
		r.Faults.Fail(files[0].Place(), "Flux takes valuesFiles only for a chart that has a %s", chart.Defaults)
	}
	text, _ := yaml.Marshal(merged) // it was parsed from YAML
	return c.With(chart.Defaults, text)
}

// valuesFile gives nil for one that Flux does not get.
func (r *release) valuesFile(entry manifest.Field) *manifest.File {
	if manifest.IsPlaceholder(entry.Text()) {
		return nil // the check of its fields has said so
	}
	path := r.origin.Path(entry.Text())
	if gap := r.origin.Borrows(path); gap != nil {
		r.Faults.Lack(source.ChangesNodes, *gap)
		return nil
	}
	why := r.origin.Lacks(path)
	if !source.Exists(path) {
		why = entry.Text() + " is not in the repository"
	}
	if why != "" {
		if ignoresMissing, _ := r.chartSpec.Get("ignoreMissingValuesFiles").Bool(); !ignoresMissing {
			r.Faults.FailFor(source.Shared(entry.Place(), "%s", why))
		}
		return nil
	}
	file, err := r.Builder.Tree.Parse(path)
	if err != nil {
		r.Faults.FailOn(err)
	}
	return file
}

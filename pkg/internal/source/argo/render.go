package argo

import (
	"bytes"
	"cmp"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
)

// The two ways in which a chart is given its values.
func asItStands(layer *valuesLayer) []byte  { return layer.text }
func withoutOurs(layer *valuesLayer) []byte { return layer.bareText }

// render runs helm template as Argo CD does. There a lookup finds nothing, and each release is new, as it is for us.
func (r *release) render(textOf func(*valuesLayer) []byte) source.Output {
	charts := r.Builder.Charts
	built := source.Output{Faults: r.Faults}
	release := r.releaseWith(textOf, &built.Faults)
	if built.Failure != nil {
		return built
	}
	needs := r.unanswered(release.Chart.Needs(bytes.Join(release.Files, nil)))
	served, _ := needs.APIFlags()
	release.Flags = append(release.Flags, served...)
	lacksInput := built.HidesResources()
	if lacksInput || r.helm().get("skipSchemaValidation").isOn() {
		release.Chart = release.Chart.WithoutSchemas()
	}
	rendered, err := charts.RenderInsisting(&release)
	probes := release.Probes(needs)
	switch {
	case err != nil && !lacksInput && !r.unanswered(release.Chart.NeedsBehind(err)).Version:
		built.FailFor(source.Shared(r.chartPlace(), "%v", err))
	case err != nil:
		r.doubt(&built, "the chart fails, perhaps for what only Argo CD has: "+err.Error())
		rendered = charts.FirstThatRenders(probes)
	case r.signs.Groups:
		r.doubt(&built, charts.Dependence(probes, rendered))
	}
	if rendered != nil {
		r.trace(rendered, &built)
	}
	return built
}

func (r *release) releaseWith(textOf func(*valuesLayer) []byte, faults *source.Faults) chart.Release {
	helm := r.helm()
	packer := chart.Packer{Renderer: r.Builder.Charts, Faults: faults, At: r.chartPlace()}
	release := chart.Release{Chart: packer.Pack(r.chart), Name: r.name()}
	release.Namespace = r.Vars.Fill(cmp.Or(helm.get("namespace").text(), r.namespace()))
	if r.defaults != nil {
		release.Chart = release.Chart.With(chart.Defaults, textOf(r.defaults))
	}
	for _, layer := range r.layers {
		release.Files = append(release.Files, textOf(layer))
	}
	for _, p := range r.parameters {
		release.Settings = append(release.Settings, p.Setting)
	}
	if version := helm.get("kubeVersion").text(); version != "" {
		release.Flags = append(release.Flags, "--kube-version="+version)
	} else {
		release.Chart = release.Chart.ForAnyCluster()
	}
	for _, api := range helm.get("apiVersions").field().Texts() {
		release.Flags = append(release.Flags, "--api-versions="+api)
	}
	return release
}

// unanswered keeps what only the destination's cluster can say.
func (r *release) unanswered(needs chart.Needs) chart.Needs {
	needs.History = false
	needs.Version = needs.Version && r.helm().get("kubeVersion").text() == ""
	if r.helm().get("apiVersions").field().Len() > 0 {
		needs.APIs = nil
	}
	return needs
}

// doubt takes "" for none. It keeps the first reason alone, since one cause may show in several ways.
func (r *release) doubt(built *source.Output, reason string) {
	if reason != "" && built.GapOf(source.ChangesNodes) == nil {
		built.Add(source.Gap{Problem: source.Shared(r.chartPlace(), "%s", reason), Effect: source.ChangesNodes, MayHoldGroups: r.signs.Groups})
	}
}

package controllers

import (
	"cmp"
	"errors"

	helmv2beta2 "github.com/fluxcd/helm-controller/api/v2beta2"
	sourcev1 "github.com/fluxcd/source-controller/api/v1"
	sourcev1beta2 "github.com/fluxcd/source-controller/api/v1beta2"
)

// The last beta versions have every field that chooses a chart or patches it, and those that were dropped since.
type (
	betaRelease = helmv2beta2.HelmRelease //nolint:staticcheck // deprecated, and still in repositories
	betaChart   = sourcev1beta2.HelmChart //nolint:staticcheck // likewise
)

// chartOf gives the chart that source-controller would hand to a release.
func (f Flux) chartOf(cluster Cluster, o Object) (fileSet, error) {
	var release betaRelease
	if err := decode(o, &release); err != nil {
		return nil, err
	}
	chart, err := helmChartOf(cluster, release)
	if err != nil {
		return nil, err
	}
	artifact, err := f.fetch(cluster, chart.Spec.SourceRef.Kind, chart.Namespace, chart.Spec.SourceRef.Name)
	if err != nil {
		return nil, err
	}
	return buildChart(artifact, chart)
}

// helmChartOf imitates helm-controller's getSource and buildHelmChartFromTemplate.
func helmChartOf(cluster Cluster, release betaRelease) (chart betaChart, err error) {
	if ref := release.Spec.ChartRef; ref != nil {
		if ref.Kind == sourcev1.OCIRepositoryKind {
			return chart, errAnotherTree
		}
		err = cluster.get(ref.Kind, cmp.Or(ref.Namespace, release.Namespace), ref.Name, &chart)
		return chart, err
	}
	template := release.Spec.Chart
	if template == nil {
		return chart, errors.New("the release names no chart")
	}
	chart.Namespace = template.GetNamespace(release.Namespace)
	chart.Spec.Chart = template.Spec.Chart
	chart.Spec.SourceRef.Kind = template.Spec.SourceRef.Kind
	chart.Spec.SourceRef.Name = template.Spec.SourceRef.Name
	chart.Spec.ValuesFile = template.Spec.ValuesFile
	chart.Spec.ValuesFiles = template.Spec.ValuesFiles
	chart.Spec.IgnoreMissingValuesFiles = template.Spec.IgnoreMissingValuesFiles
	return chart, nil
}

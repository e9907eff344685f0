package kustomize_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"helm": fleettest.FakeHelm}) }

var (
	withHelm = input.Options{Options: deployers.Options{Helm: true}}
	charts   = files{
		"charts/c/Chart.yaml": "name: c", "charts/c/values.yaml": "own: 1", "charts/c/templates/w.yaml": "kind: MachineDeployment",
		"charts/c-1.0/c/Chart.yaml": "name: c", "charts/c-1.0/c/values.yaml": "pulled: 1",
		"charts/bare/Chart.yaml": "name: bare", "charts/bare/values.yaml": "{}", "home/h/Chart.yaml": "name: h", "home/h/values.yaml": "{}",
		"v.yaml": "file: 1", "more.yaml": "type: m5.large",
	}
)

// The arguments are those of kustomize's own generator.
func TestAChartGetsWhatItsEntrySays(t *testing.T) {
	const (
		inline = "name: c, namespace: n1, releaseName: r, valuesInline: {own: 2}"
		own    = `chart{"own":1}`
		config = "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: c, releaseName: r}"
	)
	for text, want := range map[string]string{
		"helmCharts: [{name: c, version: '1.0', debug: true}]":                    "--generate-name " + own + ` {"own":1}`,
		"helmCharts: [{name: c, version: '1.0', repo: far}]":                      `--generate-name chart{"pulled":1} {"pulled":1}`,
		"helmCharts: [{" + inline + "}]\nnamespace: n2":                           "r " + own + ` --namespace n1 {"own":2}`,
		"helmCharts: [{" + inline + ", valuesMerge: merge}]":                      "r " + own + ` --namespace n1 {"own":1}`,
		"helmCharts: [{" + inline + ", valuesFile: v.yaml}]":                      "r " + own + ` --namespace n1 {"file":1,"own":2}`,
		"helmCharts: [{name: c, additionalValuesFiles: [v.yaml]}]\nnamespace: n2": "--generate-name " + own + ` --namespace n2 {"own":1} {"file":1}`,
		"helmCharts: [{name: c, nameTemplate: t, skipTests: true}]":               "--generate-name " + own + ` --name-template t {"own":1} --skip-tests`,
		"helmCharts: [{name: ../charts/c}]\nhelmGlobals: {chartHome: home}":       "--generate-name " + own + ` {"own":1}`,
		"helmChartInflationGenerator: [{chartName: c, releaseName: r}]":           "r " + own + ` {"own":1}`,
		"generators: ['" + config + "']\nnamespace: n2":                           "r " + own + ` {"own":1}`,
		"helmcharts: [{name: c, releaseName: r}]":                                 "r " + own + ` {"own":1}`,
		"generators: [g.yaml]":                                                    "r " + own + ` {"own":1}`,
	} {
		units := charts.With(files{top: text, "g.yaml": config}).Units(t, withHelm)
		if u := units[1]; len(u.Resources) != 1 || u.Gaps != nil {
			t.Fatal(text, u.Failure, u.Gaps)
		}
		expect(t, text, units[1].Resources[0].Get("spec", "args").Text(), want)
	}
}

func TestAChartIsRenderedForEachNamespaceThatIncludesIt(t *testing.T) {
	u := rootOf(t, charts.With(files{
		top: "resources: [a, b]\nnamespace: outer", "a/" + top: "resources: [../base]\nnamePrefix: a-\nnamespace: near",
		"b/" + top: "resources: [../base]", "base/" + top: "helmCharts: [{name: c}]\nhelmGlobals: {chartHome: ../charts}",
	}), withHelm)
	for i, namespace := range []string{"near", "outer"} {
		if args := u.Resources[i].Get("spec", "args").Text(); !strings.Contains(args, "--namespace "+namespace) {
			t.Errorf("%s got %s", u.Resources[i].Name, args)
		}
	}
	expect(t, "its template", u.Resources[0].File, "charts/c/templates/w.yaml")
}

func TestEachChartsValuesKeepTheirLines(t *testing.T) {
	u := rootOf(t, charts.With(files{top: "helmCharts: [{name: c, valuesFile: more.yaml}, {name: bare}]"}), withHelm)
	expect(t, "resources", namesOf(u.Resources), "[c bare]")
	expect(t, "place", u.Resources[0].Get("spec", "type").Place().Position(), "more.yaml:1")
}

// So does kustomize from 5.8, and an earlier one sets the namespace.
func TestAChartsOutputKeepsItsNamespaceAndItsPatchNamesNone(t *testing.T) {
	u := rootOf(t, charts.With(files{top: "helmCharts: [{name: c}]\nnamespace: team"}), withHelm)
	expect(t, "metadata", string(u.Resources[0].Get("metadata").JSON()), `{"name":"c"}`)
	expect(t, "target", annotate(u, "c").Parts[0].Target, "{cluster.x-k8s.io MachineDeployment c  }")
}

func TestAChartThatIsNotRenderedSaysWhy(t *testing.T) {
	f := charts.With(files{top: "helmCharts: [{name: c, valuesFile: absent.yaml}]"})
	u := rootOf(t, f, input.Options{})
	expect(t, "off", []any{u.IsBuilt, gapsOf(u)}, "[true [helmCharts[0] (kustomization.yaml:1) the chart charts/c is not rendered; use --enable-helm]]")
	expect(t, "no values", rootOf(t, f, withHelm).Failure.Reason, "the values file absent.yaml does not exist")
	u = rootOf(t, charts.With(files{top: "helmCharts: [{name: c, valuesFile: 'https://user:pass@example.com/v.yaml'}]"}), withHelm)
	const remote = "the values file https://(hidden)@example.com/v.yaml is remote, and nothing is fetched"
	expect(t, "remote values", []any{u.IsBuilt, u.Resources, u.Gaps[0].Reason, u.Gaps[0].MayHoldGroups}, "[true [] "+remote+" true]")
	u = rootOf(t, files{top: f[top]}, withHelm)
	expect(t, "no chart", []any{u.IsBuilt, gapsOf(u)}, "[true [helmCharts[0] (kustomization.yaml:1) the chart c is not in this repository]]")
}

func TestLayersBelowTheTopApplyFromTheInsideOut(t *testing.T) {
	set := func(value string) string { return "{kustomize: {" + strings.ReplaceAll(setKey, "@", value) + "}}" }
	release := "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: r}, " +
		"spec: {chart: {spec: {chart: charts/c, sourceRef: {kind: GitRepository, name: flux-system}}}, " +
		"postRenderers: [" + set("first") + ", " + set("second") + "]}}"
	units := charts.With(files{"r.yaml": release}).Units(t, withHelm)
	expect(t, "value", units[1].Resources[0].Get("spec", "key").Text(), "second")
}

const setKey = "patches: [{target: {name: c}, patch: '- {op: add, path: /spec/key, value: @}'}]"

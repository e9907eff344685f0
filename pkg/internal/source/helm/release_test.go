package helm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"helm": fleettest.FakeHelm}) }

var expect = fleettest.Expect

var withHelm = input.Options{Options: deployers.Options{Helm: true}}

// repository has a release of the chart c, with more in its chart's spec and in its own.
func repository(chart, spec string) fleettest.Files {
	return fleettest.Files{
		"c/Chart.yaml": "name: c", "c/templates/w.yaml": "kind: MachineDeployment", "c/values.yaml": "own: 1", "c/prod.yaml": "prod: 1", "c/broken.yaml": "a: [}",
		"vars.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: vars}\ndata:\n  values.yaml: 'type: m5.large'\n  other: 'o: 1'\n  size: large\n  list: a,b\n  three: \"3\"\n  quoted: \"'3'\"\n",
		"r.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: r, namespace: own}\nspec:\n" +
			"  chart: {spec: {sourceRef: {kind: GitRepository, name: flux-system}, chart: ./c, " + chart + "}}\n  " + spec + "\n",
	}
}

// The values follow fluxcd/pkg's ChartValuesFromReferences.
func TestHelmGetsWhatTheReleaseSays(t *testing.T) {
	const from, own = "{kind: ConfigMap, name: vars", ` chart{"own":1}`
	set := func(rest string) string {
		return "valuesFrom: [" + from + ", targetPath: a.b, valuesKey: " + rest + "}]"
	}
	given := func(values string) string { return "--namespace=own " + values + " -- r" + own }
	for _, c := range []struct{ chart, spec, want string }{
		{"", "", given("{}")},
		{"", "targetNamespace: far", "--namespace=far {} -- far-r" + own},
		{"", "targetNamespace: far\n  releaseName: given", "--namespace=far {} -- given" + own},
		// printf %s NAME | sha256sum
		{"", "releaseName: " + strings.Repeat("a", 54), "--namespace=own {} -- " + strings.Repeat("a", 40) + "-a3f01b693925" + own},
		{"", "values: {o: 2}\n  valuesFrom: [" + from + "}, " + from + ", valuesKey: other}]", given(`{"o":2,"type":"m5.large"}`)},
		{"", set("three"), given(`{"a":{"b":3}}`)},
		{"", set("quoted"), given(`{"a":{"b":"3"}}`)},
		{"", set("list, literal: true"), given(`{"a":{"b":"a,b"}}`)},
		{"", set("absent, optional: true"), given("{}")},
		{"", set("size") + "\n  values: {a: {b: own}}", given(`{"a":{"b":"large"}}`)},
		{"", strings.Replace(set("size"), "a.b", "a", 1) + "\n  values: {a: own}", given(`{"a":"own"}`)},
		{"", "valuesFrom: [{kind: Secret, name: s, valuesKey: my-key, targetPath: a}]", given(`{"a":"${my_key}"}`)},
		{"valuesFiles: [c/prod.yaml]", "values: {i: 1}", `--namespace=own {"i":1} -- r chart{"prod":1}`},
		{"valuesFiles: [c/values.yaml, absent, c/prod.yaml], ignoreMissingValuesFiles: true", "", `--namespace=own {} -- r chart{"own":1,"prod":1}`},
	} {
		u := repository(c.chart, c.spec).Units(t, withHelm)[1]
		if len(u.Resources) != 1 {
			t.Fatal(c, u.Failure, u.Gaps)
		}
		expect(t, c.chart+c.spec, u.Resources[0].Get("spec", "args").Text(), c.want)
	}
}

func TestAValueKeepsItsLineInTheConfigMap(t *testing.T) {
	u := repository("", "valuesFrom: [{kind: ConfigMap, name: vars}]").Units(t, withHelm)[1]
	expect(t, "place", u.Resources[0].Get("spec", "type").Place().Position(), "vars.yaml:5")
}

func TestAValuesFileThatCannotBeReadFailsTheRelease(t *testing.T) {
	for name, want := range map[string]string{"absent.yaml": "r.yaml:5", "c/broken.yaml": "c/broken.yaml:1"} {
		u := repository("valuesFiles: ["+name+"]", "").Units(t, withHelm)[1]
		expect(t, name, u.Failure.Place.Position(), want)
	}
}

func TestAChartThatIsNotRenderedIsOneGap(t *testing.T) {
	for _, c := range []struct {
		options        input.Options
		from, to, want string
	}{
		{input.Options{}, "", "", "[spec.chart.spec.chart the chart c is not rendered; use --enable-helm]"},
		{withHelm, "GitRepository", "HelmRepository", "[spec.chart.spec.sourceRef it is not built, since HelmRepository own/flux-system is no git repository]"},
		{withHelm, "chart: {spec", "chartRef: {kind: HelmChart, name: h, other", "[spec.chartRef the chart of HelmChart h is not in this repository]"},
	} {
		f := repository("", "valuesFrom: [{kind: Secret, name: s}]")
		f["r.yaml"] = strings.Replace(f["r.yaml"], c.from, c.to, 1)
		u := f.Units(t, c.options)[1]
		if u.IsBuilt || u.Failure != nil || len(u.Gaps) != 1 || u.Draft == nil {
			t.Fatalf("%s: %+v", c.want, u.Output)
		}
		expect(t, "gap", []string{u.Gaps[0].Place.Field, u.Gaps[0].Reason}, c.want)
	}
}

func TestThePatchIsAPostRendererAfterTheUsers(t *testing.T) {
	const renderer = "\n  - kustomize: {patches: [{target: {name: c}, patch: '- {op: add, path: /spec/key, value: %s}'}]}"
	annotate := func(u *source.Unit) []splice.Edit {
		target := manifest.Target{Resource: u.Resources[0], Path: []string{"spec"}}
		edit := splice.Edit{Target: target, Set: splice.Strings(map[string]string{"key": "ours"})}
		return u.Root.Patch(u.Output, []splice.Edit{edit}).Writes.Edits
	}
	state := func(u *source.Unit) []any { return []any{u.HasPatch, u.Resources[0].Get("spec", "key").Text()} }
	f := repository("", fmt.Sprintf("postRenderers:"+renderer+renderer, "first", "second"))
	u := f.Units(t, withHelm)[1]
	expect(t, "before", state(u), "[false second]")
	edits := annotate(u)
	edited, err := splice.Apply(edits[0].Resource.Source, edits)
	if err != nil {
		t.Fatal(err)
	}
	f["r.yaml"] = string(edited.Text())
	u = f.Units(t, withHelm)[1]
	expect(t, "after", state(u), "[true ours]")
	u.Output = u.Redraft(&source.Draft{Regenerate: true})
	expect(t, "without it", state(u), "[true second]")
	expect(t, "a second run", annotate(u), "[]")
	removal := u.Root.Patch(u.Output, nil).Writes.Edits[0]
	expect(t, "removed", []any{removal.Remove, removal.Append, u.Root.Layers()}, "[[2] [] []]")
	f["app/kustomization.yaml"] = "resources: [../r.yaml]"
	expect(t, "in a file that is not named", state(f.Units(t, withHelm, "app")[2]), "[false ours]")
}

package chart_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"helm": fleettest.FakeHelm}) }

type files = fleettest.Files

var expect = fleettest.Expect

const group = "kind: MachinePool\n"

// enter gives the chart c, with more files.
func enter(t *testing.T, more files) (chart.Renderer, *chart.Chart) {
	t.Helper()
	files{"c/Chart.yaml": "name: c"}.With(more).Enter(t)
	renderer := chart.Renderer{Tree: source.NewTree([]string{"."}, nil), Enabled: true, Outputs: &chart.Outputs{}}
	renderer.Deploys = func(text []byte) bool { return source.HasAny(text, "kind: App") }
	return renderer, renderer.Load(source.RealPath("c"))
}

func packaged(t *testing.T, f files) string {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	for name, text := range f {
		err := entries.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))})
		if _, failure := entries.Write([]byte(text)); errors.Join(err, failure) != nil {
			t.Fatal(err, failure)
		}
	}
	if err := errors.Join(entries.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

func TestHelmRunsOnACopyWithNoClusterAndNoPlugins(t *testing.T) {
	renderer, c := enter(t, files{"c/values.yaml": "own: 1"})
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	release := chart.Release{Chart: c.With(chart.Defaults, []byte("other: 1")), Name: "r", Values: []byte("given: 1"), Flags: []string{"--flag"}}
	file, err := renderer.Render(release.Job())
	if err != nil {
		t.Fatal(err)
	}
	run := file.Resources[0]
	expect(t, "arguments", run.Get("spec", "args").Text(), `--namespace=default {"given":1} --flag -- r chart{"other":1}`)
	expect(t, "environment", run.Get("spec", "env").Text(), "1 none "+os.DevNull)
	expect(t, "origin", run.File, "c/templates/w.yaml")
	left, _ := os.ReadDir(scratch)
	expect(t, "files left", left, "[]")
}

func TestASchemaIsKeptUnlessHelmWouldFetchAPartOfIt(t *testing.T) {
	for schema, want := range map[string]string{
		`{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/$defs/a"}`: "true",
		`{"$schema": "https://example.com/schema"}`:                                   "false",
		`{"properties": {"a": {"$ref": "https://example.com/a.json"}}}`:               "false",
		`{"$id": "https://example.com/", "$ref": "a.json"}`:                           "false",
		`{"\u0024ref": "https://example.com/a.json"}`:                                 "false",
	} {
		renderer, c := enter(t, files{"c/values.schema.json": schema})
		file, err := renderer.Render(chart.Release{Chart: c, Name: "r"}.Job())
		if err != nil {
			t.Fatal(err)
		}
		expect(t, schema, strings.Contains(file.Resources[0].Get("spec", "args").Text(), "+values.schema.json"), want)
	}
}

func TestAChartThatCannotBeRenderedSaysWhy(t *testing.T) {
	outside := t.TempDir()
	renderer, c := enter(t, files{"bad.tgz": "text that is no archive"})
	fails := func(c *chart.Chart, name, want string) {
		t.Helper()
		_, err := renderer.Render(chart.Release{Chart: c, Name: name}.Job())
		expect(t, name, err, want)
	}
	fails(c, "broken", "helm template c: Error: no luck")
	fails(renderer.Load(source.RealPath("bad.tgz")), "r", "helm template bad.tgz: bad.tgz: gzip: invalid header")
	expect(t, "no chart", []bool{renderer.Load(source.RealPath(".")) == nil, renderer.Load(outside) == nil}, "[true true]")
	if err := errors.Join(os.Symlink(outside, "c/link"), os.Symlink(".", "c/circle")); err != nil {
		t.Skip(err)
	}
	renderer.Outputs = &chart.Outputs{}
	fails(renderer.Load(c.Path), "r", "helm template c: c/link: it is outside the repository")
}

func TestSignsOfNodeGroupsInAChart(t *testing.T) {
	const dependent = "name: c\ndependencies: [{name: d, repository: 'file://../d'}]"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a template":         {files{"c/templates/w.yaml": group}, "true"},
		"a file it reads":    {files{"c/files/w.yaml": group}, "true"},
		"its values":         {files{"c/values.yaml": "objects:\n- apiVersion: cluster.x-k8s.io/v1beta2"}, "true"},
		"a dependency":       {files{"c/Chart.yaml": dependent, "d/Chart.yaml": "name: d", "d/templates/w.yaml": group}, "true"},
		"a packaged one":     {files{"c/charts/d-1.tgz": packaged(t, files{"d/Chart.yaml": "name: d", "d/templates/w.yaml": group})}, "true"},
		"a file of any name": {files{"c/files/w.yaml.gotmpl": group}, "true"},
		"a deployer's patch": {files{"c/templates/a.yaml": "kind: App\ntarget: {kind: AWSMachineTemplate}"}, "true"},
		"another archive":    {files{"c/files/a.tgz": packaged(t, files{"d/templates/w.yaml": strings.Repeat(group, 9)})}, "false"},
		"its manual":         {files{"c/README.md": group, "c/templates/NOTES.txt": group, "c/examples/w.yaml": group}, "false"},
		"a kind in values":   {files{"c/values.yaml": "watch:\n  " + group}, "false"},
	} {
		renderer, loaded := enter(t, c.files)
		expect(t, name, renderer.SignsOf(loaded).Groups, c.want)
	}
}

func TestADependencyInTheChartsOwnFolderIsNotLookedFor(t *testing.T) {
	_, loaded := enter(t, files{"c/Chart.yaml": "name: c\ndependencies: [{name: d}, {name: e}]", "c/charts/any/Chart.yaml": "name: d"})
	if absent := loaded.Unvendored(); len(absent) != 1 || absent[0].Name != "e" {
		t.Errorf("%+v", absent)
	}
}

func TestWhatTheGroupsAskOfTheCluster(t *testing.T) {
	const (
		looks  = `{{ lookup "v1" "Secret" "" "s" }}`
		helper = `{{ define "find" }}` + looks + `{{ end }}{{ define "pool" }}` + "\n" + group + `{{ end }}`
	)
	for name, c := range map[string]struct{ groups, other, want string }{
		"nothing":             {group + `{{/* lookup */}}{{ print "lookup" .Values.lookup }}`, "", "{ [] false false}"},
		"a lookup":            {group + looks, "", "{templates/w.yaml [] false false}"},
		"in a helper":         {group + `{{ include "find" . }}`, "", "{templates/_h.tpl [] false false}"},
		"in any helper":       {group + `{{ include .Values.name . }}`, "", "{templates/_h.tpl [] false false}"},
		"passed to a helper":  {`{{ include "pool" (lookup "v1" "Secret" "" "s") }}`, "", "{templates/w.yaml [] false false}"},
		"in the values":       {group + `{{ tpl .Values.a . }}`, "", "{its values [] false false}"},
		"to set a value":      {group, `{{ $_ := set .Values "a" (include "find" .) }}`, "{templates/_h.tpl [] false false}"},
		"for a Secret alone":  {group, looks + `{{ include "find" . }}`, "{ [] false false}"},
		"APIs":                {group + `{{ if .Capabilities.APIVersions.Has "a.io/v1/Kind" }}{{ end }}`, "", "{ [a.io/v1/Kind] false false}"},
		"version and history": {group + `{{ .Capabilities.KubeVersion }} {{ .Release.IsUpgrade }}`, "", "{ [] true true}"},
	} {
		_, loaded := enter(t, files{"c/templates/w.yaml": c.groups, "c/templates/s.yaml": c.other, "c/templates/_h.tpl": helper})
		needs := loaded.Needs([]byte(`{"a": "{{ lookup \"v1\" }}"}`))
		expect(t, name, fmt.Sprintf("{%s %v %v %v}", needs.Lookup, needs.APIs, needs.Version, needs.History), c.want)
	}
}

func TestWhetherOtherValuesMayAddGroups(t *testing.T) {
	for template, want := range map[string]string{
		group + "{{ range .Values.labels }}a: b{{ end }}":                                        "false",
		"{{ range .Values.pools }}" + group + "{{ end }}":                                        "true",
		`{{ define "p" }}` + group + `{{ end }}{{ if .Values.gpu }}{{ include "p" . }}{{ end }}`: "true",
	} {
		_, loaded := enter(t, files{"c/templates/w.yaml": template})
		expect(t, template, loaded.MayGainGroups(), want)
	}
}

func TestWhetherTheGroupsChooseByAValue(t *testing.T) {
	for template, want := range map[string]string{
		`{{ .Values.site.env | quote }}{{ if eq .Values.environment ".env" }}{{ end }}`: "false",
		`{{ if eq .Values.site.env "prod" }}{{ end }}`:                                  "true",
		`{{ get .Values.sizes .Values.site.env }}`:                                      "true",
		`{{ $e := lower .Values.site.env }}{{ index .Values.sizes $e }}`:                "true",
		`{{ if eq .Values.other.env "a" }}{{ end }}{{ if eq .Chart.env "a" }}{{ end }}`: "false",
		`{{ range $s := .Values.sites }}{{ if eq $s.env "a" }}{{ end }}{{ end }}`:       "true",
		`{{ with .Values.site.env }}{{ if eq . "prod" }}{{ end }}{{ end }}`:             "true",
	} {
		_, loaded := enter(t, files{"c/templates/w.yaml": group + template})
		expect(t, template, loaded.Needs(nil).ChoosesBy([]string{"site", "env"}), want)
	}
}

func TestAChartWithGroupsIsARootOnlyIfNothingNamesIt(t *testing.T) {
	f := files{
		"a/Chart.yaml": "name: a", "a/charts/sub/Chart.yaml": "name: sub", "a/charts/sub/templates/w.yaml": group,
		"charts/named/Chart.yaml": "name: named", "charts/named/templates/w.yaml": group, "web/Chart.yaml": "name: web",
		"kustomization.yaml": "helmCharts: [{name: named}]",
	}
	var names []string
	for _, u := range f.Units(t, input.Options{})[1:] {
		names = append(names, u.Name)
	}
	expect(t, "roots", names, "[. a]")
}

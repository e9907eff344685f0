package e2e

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/testserver"
)

func TestWhatPutsAReleaseInDoubt(t *testing.T) {
	testserver.Need(t, "helm")
	t.Setenv("HOME", t.TempDir())
	const (
		release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: r, namespace: default}\n" +
			"spec:\n  chart: {spec: {chart: ./c, sourceRef: {kind: GitRepository, name: flux-system}}}\n  "
		oneValue  = "valuesFrom: [{kind: Secret, name: s, valuesKey: k, targetPath: secret}]"
		wholeFile = "valuesFrom: [{kind: Secret, name: s}]"
		both      = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {values.yaml: 'type: c5.xlarge'}}\n" +
			"---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {values.yaml: hidden}}"
		plainType  = "{{ .Values.type }}"
		password   = "{{ lookup `v1` `Secret` `` `s` | toJson }} {{ .Values.secret | default `` | b64enc }}"
		unverified = "annotation-unverified"
	)
	either := func(condition string) string { return "{{ if " + condition + " }}m5.large{{ else }}c5.large{{ end }}" }
	for name, c := range map[string]struct{ instanceType, spec, want string }{
		"a Secret that only a Secret takes":        {plainType, oneValue, ""},
		"a Secret in a condition":                  {either(".Values.secret"), oneValue, unverified},
		"a Secret that the chart fails on":         {"{{ if .Values.secret }}{{ fail `no` }}{{ end }}m5.large", oneValue, unverified},
		"a whole file over a default type":         {plainType, wholeFile, unverified},
		"a whole file under the release's own":     {plainType, wholeFile + "\n  values: {type: c5.xlarge}", ""},
		"one in the repository, after a ConfigMap": {plainType, "valuesFrom: [{kind: ConfigMap, name: c}, {kind: Secret, name: s}]\n" + both, unverified},
		"before it":                                    {plainType, "valuesFrom: [{kind: Secret, name: s}, {kind: ConfigMap, name: c}]\n" + both, ""},
		"a Secret that chooses":                        {either("eq (print .Values.secret) `prod`"), oneValue, "give it with --var k=VALUE"},
		"a default that stands elsewhere too":          {plainType, wholeFile + "\n  values: {bastion: m5.large}", unverified},
		"a default in a template":                      {"{{ .Values.absent | default `c5.large` }}", wholeFile, unverified},
		"a token by chance":                            {"m5.large\n      sshKeyName: a{{ randAlpha 8 }}", "", ""},
		"a type in two parts":                          {"{{ .Values.family | default `m5` }}.large", wholeFile, unverified},
		"one that the template fixes":                  {"m5.large", wholeFile, ""},
		"a refusal that only sounds like the Secret's": {plainType, "values: {count: many}\n  " + strings.Replace(oneValue, "secret}", "tls.un}", 1), "build-failed"},
		"another API":                                  {either(`.Capabilities.APIVersions.Has "example.com/v1"`), "", unverified},
		"one that changes no node":                     {`{{ $_ := .Capabilities.APIVersions.Has "example.com/v1" }}m5.large`, "", ""},
		"the cluster's version":                        {either("semverCompare `>=1.25-0` .Capabilities.KubeVersion.Version"), "", unverified},
		"an API that it insists on":                    {`{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}{{ fail "no" }}{{ end }}m5.large`, "", ""},
		"a failure that is its own":                    {"{{ fail `no` }}", "", "build-failed"},
		"one that may be for a Secret":                 {"{{ required `no` .Values.absent }}", wholeFile, unverified},
		"an upgrade":                                   {either(".Release.IsUpgrade"), "", unverified},
		"values that are preserved":                    {plainType, "upgrade: {preserveValues: true}", unverified},
		"a value that its schema refuses":              {plainType, "values: {count: many}", "build-failed"},
		"beside a Secret":                              {plainType, "values: {count: many}\n  " + oneValue, "build-failed"},
		"or is the Secret's":                           {plainType, strings.Replace(oneValue, "secret}", "count}", 1), ""},
		"a failure beside a Secret":                    {"{{ fail `no` }}", oneValue, "build-failed"},
		"a schema that only upgrades meet":             {plainType, "values: {count: many}\n  install: {disableSchemaValidation: true}", unverified},
		"unless that is turned off":                    {plainType, "values: {count: many}\n  install: &off {disableSchemaValidation: true}\n  upgrade: *off", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir+"/r.yaml", release+c.spec+"\n")
			write(t, dir+"/c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
			write(t, dir+"/c/values.yaml", "type: m5.large")
			write(t, dir+"/c/values.schema.json", `{"properties": {"count": {"type": "integer"}, "type": {"enum": ["m5.large", "c5.xlarge"]}}}`)
			write(t, dir+"/c/templates/s.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: own}\nstringData: {a: '"+password+"'}\n")
			write(t, dir+"/c/templates/w.yaml", strings.ReplaceAll(read(t, inRepository("testdata", "workers.yaml")), "TYPE", c.instanceType))
			succeed(t, dir, "", "capa-annotator", "annotate", "-w", "--enable-helm", ".")
			isPatched := strings.Contains(read(t, dir, "r.yaml"), "postRenderers")
			o := execute(t, dir, "", "capa-annotator", "check", "--stale", "--strict", "--enable-helm", ".")
			if isKnown := c.want == ""; isPatched != isKnown || (o.code == 0) != isKnown || !strings.Contains(o.stdout, c.want) {
				t.Errorf("patched: %v; %+v", isPatched, o)
			}
		})
	}
}

func TestExplainSaysThatANodeIsInDoubt(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/k.yaml", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: k}\n"+
		"spec: {path: base, sourceRef: {kind: GitRepository, name: flux-system}, rewrites: [a]}\n")
	write(t, dir+"/base/w.yaml", strings.ReplaceAll(read(t, inRepository("testdata", "workers.yaml")), "TYPE", "m5.large"))
	if o := execute(t, dir, "", "capa-annotator", "explain", "."); !strings.Contains(o.stdout, "the real node may differ") {
		t.Errorf("%+v", o)
	}
}

package argo_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

var charts = fleettest.Files{
	"c/Chart.yaml": "name: c", "c/templates/w.yaml": "kind: MachineDeployment", "c/values.yaml": "own: 1",
	"c/prod.yaml": "prod: 1", "v/a.yaml": "a: 1", "v/b.yaml": "b: 1", "v/to.yaml": "to: 1", "v/deep/c.yaml": "c: 1",
}

// The arguments follow the repo server's helmTemplate and getResolvedValueFiles.
func TestHelmGetsWhatTheSourceSays(t *testing.T) {
	given := func(values, flags string) string {
		return "--namespace=to " + values + " " + flags + `-- app chart{"own":1}`
	}
	for helm, want := range map[string]string{
		"":                               given("{}", ""),
		"releaseName: r, namespace: far": `--namespace=far {} -- r chart{"own":1}`,
		"valueFiles: [prod.yaml, /v/a.yaml, ../v/a.yaml]":                      given(`{"prod":1} {"a":1} {}`, ""),
		"valueFiles: ['/v/**/?.yaml', /v/a.yaml]":                              given(`{"b":1} {"c":1} {"a":1} {}`, ""),
		"valueFiles: [$lent/v/b.yaml, '/v/${ARGOCD_APP_NAMESPACE}$NONE.yaml']": given(`{"b":1} {"to":1} {}`, ""),
		"valueFiles: [no.yaml, 'no*'], ignoreMissingValueFiles: true":          given("{}", ""),
		"values: 'text: 1'":                            given(`{"text":1}`, ""),
		"values: 'text: 1', valuesObject: {object: 1}": given(`{"object":1}`, ""),
		"parameters: [{name: s, value: '1', forceString: true}, {name: a, value: x}, {name: a, value: '$ARGOCD_APP_NAME,$$'}, {name: l, value: '{1,2}'}]": given(
			"{}", `--set=a=app\,$ --set=l={1,2} --set-string=s=1 `),
		"kubeVersion: 1.31.0, apiVersions: [a/v1]": given("{}", "--kube-version=1.31.0 --api-versions=a/v1 "),
		"valueFiles: [no.yaml]":                    "fails: the values file no.yaml does not exist",
		"valueFiles: [../../out.yaml]":             "fails: the values file ../../out.yaml is outside the repository",
		"valueFiles: [$none/v/a.yaml]":             "fails: one source must have the ref none",
		"valueFiles: [$pinned/v/a.yaml]":           "in doubt: its values are in the source pinned",
		"valueFiles: ['secrets://a.yaml']":         "in doubt: a values file at secrets:// is not fetched",
		"values: {a: 1}":                           "in doubt: an Application's source.helm.values should be text",
	} {
		sources := from("path: c, helm: {"+helm+"}") + ", " + from("ref: lent") + ", " + from("ref: pinned, targetRevision: v1.0.0")
		u := declared(t, charts.With(fleettest.Files{"app.yaml": application("sources: [" + sources + "]")}))[0]
		got := outcome(u)
		if got == "to/c" {
			got = u.Resources[0].Get("spec", "args").Text()
		}
		expectStart(t, helm, got, want)
	}
}

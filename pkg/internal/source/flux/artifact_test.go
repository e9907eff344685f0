package flux_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

func servedBy(spec string) files {
	const format = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: flux-system}, spec: {url: 'https://example.com/f', %s}}"
	return files{"source.yaml": fmt.Sprintf(format, spec)}
}

// outcomeOf gives a root's failure, or else its resources and its gaps.
func outcomeOf(u *source.Unit) string {
	if u.Failure != nil {
		return u.Failure.Reason
	}
	words := []string{fmt.Sprint(namesOf(u))}
	for _, gap := range u.Gaps {
		words = append(words, gap.Reason)
	}
	return strings.Join(words, " ")
}

func TestFluxBuildsOnlyFromWhatItsSourceServes(t *testing.T) {
	const hidden = ", since a .sourceignore, the source's ignore or one of Flux's defaults hides it"
	more := files{"app/old/v.yaml": group("v", "")}
	listing := files{"app/kustomization.yaml": "resources: [w.yaml, ../base]", "base/kustomization.yaml": "resources: [v.yaml]", "base/v.yaml": group("v", "")}
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a folder's own file":   {more.With(files{"app/.sourceignore": "/old"}), "[w]"},
		"a deeper one wins":     {more.With(files{".sourceignore": "v.yaml", "app/.a/.sourceignore": "x", "app/old/.sourceignore": "!v.yaml"}), "[v w]"},
		"the source's wins":     {more.With(files{".sourceignore": "old/"}).With(servedBy("ignore: '!v.yaml'")), "[v w]"},
		"the defaults":          {files{"app/.github/ci.yaml": "jobs: {}"}, "[w]"},
		"a pattern ends them":   {files{"app/.github/ci.yaml": "jobs: {}", ".sourceignore": "other"}, "this is no Kubernetes resource, and Flux takes every YAML file below a path with no kustomization; list it in .sourceignore"},
		"a listed file":         {listing.With(files{".sourceignore": "v.yaml"}), "Flux does not get base/v.yaml" + hidden},
		"the path itself":       {files{".sourceignore": "/*"}, "Flux does not get app" + hidden},
		"unless it is put back": {files{".sourceignore": "/*\n!/app/w.yaml"}, "[w]"},
		"its kustomization":     {listing.With(files{".sourceignore": "/app/kustomization.yaml"}), "[w]"},
		"a sparse checkout":     {listing.With(servedBy("sparseCheckout: [./app, base]")), "[w v]"},
		"of what is absent":     {servedBy("sparseCheckout: [app, gone]"), "gone does not exist, so Flux fetches nothing"},
		"a submodule":           {listing.With(servedBy("")).With(files{".git/HEAD": "", "base/.git": ""}), "Flux does not get base/kustomization.yaml, since it is in a submodule, and the source has no recurseSubmodules"},
		"that is fetched":       {listing.With(servedBy("recurseSubmodules: true")).With(files{".git/HEAD": "", "base/.git": ""}), "[w v]"},
		"an include below it":   {servedBy("include: [{repository: {name: r}, toPath: app/more}]"), "[w] app/more comes from the GitRepository r, and nothing is fetched"},
		"a plugin":              {files{"app/kustomization.yaml": "transformers: ['{apiVersion: a/v1, kind: P}']"}, "Flux builds with plugins turned off, and fails on this one"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, "build", outcomeOf(rootF(t, deploying("").With(c.files).Units(t, input.Options{}))), c.want)
		})
	}
}

func TestWhatPutsAKustomizationInDoubt(t *testing.T) {
	ignoring := func(path, target string) files {
		const spec = "template: {spec: {infrastructureRef: {name: a}, rootVolume: {size: 8}}}, workers: [{replicas: 1}]"
		return deploying("ignore: [{paths: ['" + path + "'], target: {" + target + "}}]").With(files{"app/w.yaml": group("w", spec)})
	}
	beta := deploying("patchesStrategicMerge: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: w}}]")
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a typo":                      {deploying("patchs: []"), "spec.patchs is not known (did you mean patches?)"},
		"a field in a list":           {deploying("postBuild: {substituteFrom: [{kind: Secret, name: s, prefix: a}]}"), "spec.postBuild.substituteFrom.prefix is not known"},
		"one in its source":           {deploying("").With(servedBy("filter: blobs")), "a GitRepository's spec.filter is not known"},
		"one of a beta version":       {beta, "is only in Flux's beta versions"},
		"in that version":             {beta.With(files{"f.yaml": strings.Replace(beta["f.yaml"], "io/v1", "io/v1beta2", 1)}), ""},
		"one below an inert one":      {deploying("healthChecks: [{future: 1}]"), ""},
		"one with no value":           {deploying("future: null"), ""},
		"text for a block":            {deploying("postBuild: text"), "this should have fields"},
		"ignored annotations":         {ignoring("/metadata/annotations", ""), "Flux does not update"},
		"an ignored reference":        {ignoring("/spec/template/spec/infrastructureRef/name", "kind: Machine.*"), "Flux does not update"},
		"any other part of a node":    {ignoring("/spec/template/spec/rootVolume", ""), "Flux does not update"},
		"a path that no group has":    {ignoring("/spec/template/spec/containers", ""), ""},
		"a component with a variable": {deploying("components: ['../${A}']"), "spec.components has a variable with no known value"},
		"a patch in a root that fails for a gap": {
			deploying("patches: [{target: {kind: AWSMachineTemplate}, patch: '[]'}, {patch: '{apiVersion: v1, kind: A, metadata: {name: a}}'}]").
				With(files{"app/kustomization.yaml": "resources: [w.yaml, example.com/r]"}), "example.com/r is remote",
		},
		"a component of a root above that fails": {
			deploying("").With(files{"top/kustomization.yaml": "resources: [../f.yaml]\ncomponents: [example.com/c]\npatches: [{patch: '{apiVersion: v1, kind: A, metadata: {name: a}}'}]"}),
			"example.com/c is remote",
		},
		"of another kind":         {ignoring("/spec", "kind: Deployment"), ""},
		"another annotation":      {ignoring("/metadata/annotations/example.com~1a", ""), ""},
		"a worker's replicas":     {ignoring("/spec/workers/0/replicas", ""), ""},
		"a variable in a group":   {deploying("postBuild: {substitute: {A: a}}").With(files{"app/w.yaml": group("w", "key: '${B}'")}), "the variable B has no value"},
		"one in another resource": {deploying("postBuild: {substitute: {A: a}}").With(files{"app/o.yaml": "{apiVersion: v1, kind: A, metadata: {name: a}, key: '${B}'}"}), ""},
	} {
		t.Run(name, func(t *testing.T) {
			u := rootF(t, c.files.Units(t, input.Options{}))
			if doubt := u.Doubt(); u.IsBroken() || (doubt == nil) != (c.want == "") || doubt != nil && !strings.Contains(doubt.Reason, c.want) {
				t.Errorf("the failure is %v, and the doubt %v", u.Failure, doubt)
			}
		})
	}
}

func TestCommonMetadataWinsAndIsNotSubstituted(t *testing.T) {
	f := deploying("commonMetadata: {annotations: {a: '${A}'}, labels: {l: new}}, postBuild: {substitute: {A: filled}}")
	f["app/w.yaml"] = group("w, annotations: {a: own, b: '${A}'}, labels: {l: own}", "")
	metadata := rootF(t, f.Units(t, input.Options{})).Resources[0].Get("metadata")
	expect(t, "metadata", string(metadata.JSON()), `{"annotations":{"a":"${A}","b":"filled"},"labels":{"l":"new"},"name":"w"}`)
}

func TestAVariableComesFromTheObjectsOwnCluster(t *testing.T) {
	const reads = "postBuild: {substitute: {B: b}, substituteFrom: [{kind: ConfigMap, name: prod-vars, optional: true}]}"
	settings := func(name, value string) string {
		return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {A: '" + value + "'}}\n"
	}
	alone := files{"f.yaml": fleettest.Flux("f", "app", reads), "app/w.yaml": group("w", "key: '${A:=none}'")}
	const generator = "configMapGenerator: [{name: prod-vars, literals: [A=b], options: {disableNameSuffixHash: true}"
	nothingElse := func([]byte) bool { return false }
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a root that holds nothing else": {files{"s/kustomization.yaml": "resources: [s.yaml]\nnamePrefix: prod-", "s/s.yaml": settings("vars", "a")}, "a"},
		"one that is filled in itself": {files{
			"g.yaml": fleettest.Flux("g", "s", "postBuild: {substituteFrom: [{kind: ConfigMap, name: first}]}"), "s/s.yaml": settings("prod-vars", "${A}-b"),
			"first/kustomization.yaml": "configMapGenerator: [{name: first, literals: [A=a], options: {disableNameSuffixHash: true}}]",
		}, "a-b"},
		"one that is sent away": {files{"g.yaml": fleettest.Flux("g", "s", "kubeConfig: {secretRef: {name: far}}"), "s/s.yaml": settings("prod-vars", "a")}, "none"},
		"another bootstrap's":   {files{"s/s.yaml": settings("prod-vars", "a") + fleettest.Flux("flux-system", "s", "")}, "none"},
		"one whose root fails to patch it": {files{
			"s/kustomization.yaml": "resources: [s.yaml, gone]\npatches: [{target: {kind: ConfigMap}, patch: '[]'}]", "s/s.yaml": settings("prod-vars", "a"),
		}, "${A:=none}"},
		"or to merge into it":          {files{"s/kustomization.yaml": "resources: [s.yaml, gone]\n" + generator + ", behavior: merge}]", "s/s.yaml": settings("prod-vars", "a")}, "${A:=none}"},
		"or to make it":                {files{"s/kustomization.yaml": "resources: [gone]\n" + generator + "}]"}, "${A:=none}"},
		"one that only sounds like it": {files{"s/kustomization.yaml": "resources: [s.yaml, gone]", "s/s.yaml": settings("vars", "a")}, "none"},
		"two that differ":              {files{"s/s.yaml": settings("prod-vars", "a"), "t/s.yaml": settings("prod-vars", "b")}, "${A:=none}"},
		"one of a root in doubt":       {files{"g.yaml": fleettest.Flux("g", "s", "rewrites: []"), "s/s.yaml": settings("prod-vars", "a")}, "${A:=none}"},
		"a generator's own config": {files{
			"s/kustomization.yaml": "generators: [g.yaml]",
			"s/g.yaml":             "{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: prod-vars}, literals: [A=a], options: {disableNameSuffixHash: true}}",
		}, "a"},
	} {
		t.Run(name, func(t *testing.T) {
			options := input.Options{}
			options.Wants = nothingElse
			expect(t, "value", rootF(t, alone.With(c.files).Units(t, options)).Resources[0].Get("spec", "key").Text(), c.want)
		})
	}
	feeding := alone.With(files{"app/s.yaml": settings("prod-vars", "${A}a")})
	expect(t, "one that feeds on itself", rootF(t, feeding.Units(t, input.Options{})).Doubt() != nil, "true")
}

func TestAVariableThatTheRootAboveCannotFillStaysUnknown(t *testing.T) {
	const patch = "patches: [{target: {name: w}, patch: '- {op: add, path: /spec/key, value: \"${A:=default}\"}'}]"
	f := files{
		"top.yaml":     fleettest.Flux("top", "inner", "postBuild: {substituteFrom: [{kind: Secret, name: s}]}"),
		"inner/f.yaml": fleettest.Flux("f", "app", "postBuild: {substitute: {B: b}}, "+patch), "app/w.yaml": group("w", ""),
	}
	u := rootF(t, f.Units(t, input.Options{}))
	expect(t, "value", []any{u.Resources[0].Get("spec", "key").Text(), u.HidesInput()}, "[${A:=default} true]")
}

func TestEachObjectOfARingIsOneRoot(t *testing.T) {
	f := files{}
	for i := range 12 {
		f[fmt.Sprintf("sync/k%d.yaml", i)] = fleettest.Flux(fmt.Sprint("k", i), "sync", "")
	}
	expect(t, "roots", len(f.Units(t, input.Options{}))-1, "12")
}

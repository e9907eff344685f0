package argo_test

import (
	"slices"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

var folders = fleettest.Files{
	"d/a.yaml": group("a"), "d/b.yml": group("b"), "d/.c.yaml": group("c"), "d/e.txt": group("e"), "d/sub/f.yaml": group("f"),
	"d/notes.yaml": "just: text", "d/skipped.yaml": "# +argocd:skip-file-rendering\n" + group("s"),
	"other/a.yaml": group("a") + "---\n" + group("z, namespace: own"),
	"mixed/a.yaml": group("a") + "---\njust: text\n", "net/a.jsonnet": "{kind: 'MachineDeployment'}",
	"k/kustomization.yaml": "resources: [a.yaml]\nnamePrefix: own-\ncommonAnnotations: {team: a}", "k/a.yaml": group("a"),
	"k/rename.yaml":           "- {op: replace, path: /metadata/name, value: filed}",
	"more/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [m.yaml]", "more/m.yaml": group("m"),
}

// The results follow the repo server's GenerateManifests, and the controller's NormalizeTargetObjects.
func TestASourceIsBuiltAsArgoCDBuildsIt(t *testing.T) {
	one := func(rest string) string { return "source: " + from(rest) }
	for spec, want := range map[string]string{
		one("path: d"): "to/c to/a to/b",
		one("path: d, directory: {recurse: true}"):                                "to/c to/a to/b to/f",
		one("path: d, directory: {recurse: true, include: '*f.yaml'}"):            "to/f",
		one("path: d, directory: {include: '{a.yaml,b.yml}', exclude: '*.yml'}"):  "to/a",
		one("path: d, directory: {disableExtensionFilter: true, include: 'e.*'}"): "to/e",
		one("path: d, kustomize: {}, helm: {values: ''}"):                         "to/c to/a to/b",
		one("path: d, kustomize: {namePrefix: p}"):                                "fails: its path has no kustomization",
		one("path: d, helm: {releaseName: r}"):                                    "fails: its path has no Chart.yaml",
		one("path: k, kustomize: {namePrefix: p}, directory: {recurse: true}"):    "fails: a source has one type",
		one("path: mixed"): "fails: this is no Kubernetes resource",
		one("path: net"):   "lacks: jsonnet",
		one("path: /d"):    "in doubt: its path is not in this repository",
		one("path: k"):     "to/own-a",
		one("path: k, kustomize: {namePrefix: app-, nameSuffix: -x, namespace: n1}"):                                 "n1/app-a-x",
		one("path: k, kustomize: {components: [../more, ../more, ../no], ignoreMissingComponents: true}"):            "to/own-a to/own-m",
		one("path: k, kustomize: {components: [../no]}"):                                                             "fails: ../no does not exist",
		one("path: k, kustomize: {patches: [{path: rename.yaml, target: {name: a}}]}"):                               "to/own-filed",
		one("path: k, kustomize: {commonAnnotations: {team: b}}"):                                                    "fails: the kustomization sets team too",
		one("path: k, kustomize: {commonAnnotations: {team: b}, forceCommonAnnotations: true}"):                      "to/own-a",
		one("path: k, kustomize: {commonLabels: {a: b}, labelIncludeTemplates: true}"):                               "fails: kustomize takes labelIncludeTemplates only",
		one("path: k, kustomize: {component: [x]}"):                                                                  "in doubt: an Application's source.kustomize.component is not known (did you mean components?)",
		one("path: d, directory: {recurse: 'true'}"):                                                                 "in doubt: an Application's source.directory.recurse should be true or false",
		one("path: k, plugin: {name: vault}"):                                                                        "in doubt: the plugin vault is not run",
		one("path: k, plugin: {name: capa-annotator}"):                                                               "to/own-a",
		one("path: k") + ", sources: [" + from("path: d") + ", " + from("path: other") + ", " + from("ref: v") + "]": "to/c to/b to/a own/z",
		one("path: d") + ", sourceHydrator: {drySource: " + from("path: k") + "}":                                    "to/own-a",
	} {
		units := declared(t, folders.With(fleettest.Files{"app.yaml": application(spec)}))
		if len(units) != 1 {
			t.Fatalf("%s: %d roots", spec, len(units))
		}
		expectStart(t, spec, outcome(units[0]), want)
	}
}

func TestOnlyABranchOfThisRepositoryIsBuilt(t *testing.T) {
	for revision, isBuilt := range map[string]bool{
		"''": true, "HEAD": true, "main": true, "release-1.2": true, "stable": true, "abc123": true, "refs/heads/v1": true,
		"abc1234": false, "v1.2.3": false, "'1.2.*'": false, "'>=1.0.0 <2.0.0'": false, "'*'": false, "refs/tags/stable": false,
	} {
		u := declared(t, folders.With(fleettest.Files{"app.yaml": application("source: " + from("path: k, targetRevision: "+revision))}))[0]
		if u.IsBuilt != isBuilt {
			t.Errorf("%s: %s", revision, outcome(u))
		}
	}
}

func TestWithNoRemoteTheURLIsNamedWithoutItsCredential(t *testing.T) {
	app := application("source: {repoURL: 'https://me:hunter2@git.example.com/fleet.git?token=x', path: k}")
	u := folders.With(fleettest.Files{"app.yaml": app}).Units(t, input.Options{})[1:]
	i := slices.IndexFunc(u, func(u *source.Unit) bool { return u.Gaps != nil })
	expectStart(t, "the gap", outcome(u[i]), "lacks: cannot tell whether https://git.example.com/fleet.git is a branch of this repository (see repositoryURLs)")
}

// The repo server's mergeSourceParameters decodes each file over the source.
func TestOverrideFilesAreDecodedOverTheSource(t *testing.T) {
	rename := func(name string) string {
		return "patch: '[{\"op\": \"replace\", \"path\": \"/metadata/name\", \"value\": \"" + name + "\"}]'"
	}
	app := application("source: " + from("path: k, kustomize: {nameSuffix: -app, patches: [{target: {name: a}, "+rename("first")+"}]}"))
	for _, c := range []struct{ common, own, want string }{
		{"", "", "to/own-first-app"},
		{"kustomize: {nameSuffix: -common}", "", "to/own-first-common"},
		{"kustomize: {nameSuffix: -common}", "kustomize: {nameSuffix: -own}", "to/own-first-own"},
		{"kustomize: {nameSuffix: null}\npath: d", "", "to/own-first-app"},
		{"kustomize: {patches: []}", "", "to/own-a-app"},
		{"kustomize: {patches: [{" + rename("inherits") + "}]}", "", "to/own-inherits-app"},
		{"helm: {}", "", "fails: a source has one type"},
	} {
		files := fleettest.Files{"app.yaml": app, "k/.argocd-source.yaml": c.common, "k/.argocd-source-app.yaml": c.own}
		expectStart(t, c.common+c.own, outcome(declared(t, folders.With(files))[0]), c.want)
	}
}

func TestADifferenceThatIsNeverSyncedPutsANodeInDoubt(t *testing.T) {
	const respects = "syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}, "
	rule := func(kind, paths string) string {
		return "ignoreDifferences: [{group: '*', kind: " + kind + ", " + paths + "}]"
	}
	for spec, isInDoubt := range map[string]bool{
		respects + rule("MachineDeployment", "jsonPointers: [/metadata/annotations]"):                                           true,
		respects + rule("'*'", `jqPathExpressions: ['.metadata.annotations["capacity.cluster-autoscaler.kubernetes.io/cpu"]']`): true,
		respects + rule("MachineDeployment", "jsonPointers: [/spec/replicas], jqPathExpressions: ['.spec[].replicas']"):         false,
		respects + rule("Deployment", "jsonPointers: [/metadata/annotations]"):                                                  false,
		rule("MachineDeployment", "jsonPointers: [/metadata/annotations]"):                                                      false,
	} {
		u := declared(t, folders.With(fleettest.Files{"app.yaml": application("source: " + from("path: k") + ", " + spec)}))[0]
		if (u.Doubt() != nil) != isInDoubt {
			t.Errorf("%s: %s", spec, outcome(u))
		}
	}
}

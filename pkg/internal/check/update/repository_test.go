package update_test

import (
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

type files = fleettest.Files

var (
	old    = fleettest.Group{Machine: m5}.String()
	edited = fleettest.Group{Machine: c5}.String()
)

const refused, guessed = "error instanceType", "warning instanceType…may be another cluster's"

func inNamespace(namespace, manifests string) string {
	return strings.ReplaceAll(manifests, "metadata: {name: w", "metadata: {namespace: "+namespace+", name: w")
}

func between(t *testing.T, base, head files) string {
	c := config.Config{RepositoryURLs: []string{"https://git.example.com/fleet"}}
	return outcomeOf(base.Run(t, c, pipeline.Inspect).Fleet, head.Run(t, c, pipeline.Inspect).Fleet)
}

func TestAnObjectIsFollowedWithinItsCluster(t *testing.T) {
	flux := files{"one/sync.yaml": fleettest.Flux("a", "a", "") + fleettest.Flux("b", "b", ""), "a/.keep": "", "b/.keep": ""}
	other := files{"two/sync.yaml": fleettest.Flux("a", "c", ""), "c/w.yaml": old}
	overlay := func(folder, rest string) files {
		return files{"base/w.yaml": old, "base/kustomization.yaml": "resources: [w.yaml]", folder + "/kustomization.yaml": "resources: [../base]\n" + rest}
	}
	patch := fleettest.TypePatch("c5.large")
	for name, c := range map[string]struct {
		base, head files
		want       string
	}{
		"to another file":        {files{"a.yaml": old}, files{"b.yaml": edited}, refused},
		"to a folder below":      {files{"prod/w.yaml": old}, files{"prod/pools/w.yaml": edited}, refused},
		"beside a namesake":      {files{"dev/a.yaml": old, "prod/a.yaml": old}, files{"dev/a.yaml": old, "prod/b.yaml": edited}, refused},
		"to a folder beside":     {files{"dev/w.yaml": old}, files{"prod/w.yaml": edited}, "warning instanceType…the one in dev may be another cluster's"},
		"a namesake is added":    {files{"dev/w.yaml": old}, files{"dev/w.yaml": old, "prod/w.yaml": edited}, ""},
		"a namesake is replaced": {files{"dev/w.yaml": old, "prod/w.yaml": old}, files{"qa/w.yaml": edited, "prod/w.yaml": old}, guessed},
		"namesakes move together": {
			files{"dev/w.yaml": edited, "prod/w.yaml": old}, files{"all/dev/w.yaml": edited, "all/prod/w.yaml": edited}, guessed,
		},
		"one cluster goes, one comes":  {files{"dev.yaml": old}, files{"eu/a.yaml": edited}, guessed},
		"its namespace is written out": {files{"w.yaml": old}, files{"w.yaml": inNamespace("a", edited)}, "warning instanceType…namespace"},
		"to another namespace":         {files{"w.yaml": inNamespace("a", old)}, files{"w.yaml": inNamespace("b", edited)}, ""},
		"the same in one folder":       {files{"dev.yaml": old, "prod.yaml": old}, files{"qa.yaml": edited, "prod.yaml": old}, guessed},
		"old and new both stay":        {files{"b.yaml": old}, files{"a.yaml": edited, "b.yaml": old}, ""},
		"into a kustomization":         {files{"prod/w.yaml": old}, overlay("prod", patch), refused},
		"by an overlay's patch":        {overlay("prod", ""), overlay("prod", patch), refused},
		"under a patch that wins":      {overlay("prod", patch), overlay("prod", patch).With(files{"base/w.yaml": edited}), ""},
		"to another Flux root": {
			flux.With(other).With(files{"a/w.yaml": old}), flux.With(other).With(files{"b/w.yaml": edited}), refused,
		},
		"to another Flux cluster": {
			flux.With(files{"a/w.yaml": edited}), flux.With(other), "warning instanceType…the one in one may be another cluster's",
		},
	} {
		expect(t, name, between(t, c.base, c.head), c.want)
	}
}

func TestARootThatIsNotSeenWholeProvesNothing(t *testing.T) {
	const remote = "resources: [w.yaml, 'https://git.example.com/other//base']\n"
	const patchOfRemote = "patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: remote}, data: {a: b}}'}]"
	whole := files{"kustomization.yaml": "resources: [w.yaml]", "w.yaml": edited}
	for _, kustomization := range []string{remote, remote + patchOfRemote} {
		unseen := files{"kustomization.yaml": kustomization, "w.yaml": old}
		expect(t, "from "+kustomization, between(t, unseen, whole), "warning instanceType…only partly read")
		expect(t, "to "+kustomization, between(t, whole, unseen), "warning instanceType…only partly read")
	}
}

func TestNothingIsRefusedWhereTheDeployerRecreates(t *testing.T) {
	argo := func(options string) string {
		return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {destination: {name: in-cluster}, " +
			"source: {repoURL: 'https://git.example.com/fleet', path: a}, syncPolicy: {syncOptions: [" + options + "]}}}"
	}
	flux := fleettest.Flux("a", "a", "")
	const fluxKey, argoKey = "kustomize.toolkit.fluxcd.io/", "annotations: {argocd.argoproj.io/sync-options: "
	const ignored = "warning instanceType…never sends it"
	// A pool's new type is admitted, so only what recreates on every edit gives it effect.
	for _, c := range []struct{ deployer, metadata, ofTemplate, ofPool string }{
		{flux, "", refused, ignored},
		{fleettest.Flux("a", "a", "force: true"), "", "", ignored},
		{flux, "annotations: {" + fluxKey + "force: Enabled}", "", ignored},
		{flux, "labels: {" + fluxKey + "force: enabled}", "", ignored},
		{flux, "labels: {" + fluxKey + "force: disabled}", refused, ignored},
		{flux, "annotations: {" + fluxKey + "ssa: IfNotPresent}", "warning instanceType…has no effect", ignored},
		{flux, argoKey + "'Force=true,Replace=true'}", refused, ignored},
		{argo("Force=true, Replace=true"), "", refused, ignored},
		{argo(""), argoKey + "'Force=true, Replace=true'}", "", ""},
		{argo("Replace=true"), argoKey + "Force=true}", "", ""},
		{argo(""), argoKey + "Force=true}", "", ignored},
		{argo("ServerSideApply=true"), argoKey + "Force=true}", refused, ignored},
		{argo(""), argoKey + "Replace=true}", refused, ignored},
		{"", "annotations: {" + fluxKey + "force: enabled}", "", ignored},
		{"", argoKey + "'Force=true,Replace=true'}", "", ""},
	} {
		for kind, want := range map[string]string{"AWSMachineTemplate": c.ofTemplate, "AWSManagedMachinePool": c.ofPool} {
			manifests := fleettest.Document("infrastructure", kind, "w, "+c.metadata, m5)
			base := files{"sync.yaml": c.deployer, "a/w.yaml": manifests}
			head := base.With(files{"a/w.yaml": strings.Replace(manifests, m5, c5, 1)})
			expect(t, kind+" with "+c.metadata+" under "+c.deployer, between(t, base, head), want)
		}
	}
}

package bundle_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
)

type files = fleettest.Files

var (
	group   = fleettest.Document("", "MachineDeployment", "w", "ref: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: t}")
	cluster = fleettest.Document("", "Cluster", "w", "ref: {apiGroup: cluster.x-k8s.io, kind: ClusterClass, name: c}")
	class   = fleettest.Document("", "ClusterClass", "c", "workers: [{ref: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: t}}]")
	member  = fleettest.Document("", "MachineDeployment", "w", "ref: {apiGroup: cluster.x-k8s.io, kind: Cluster, name: demo}")
	demo    = fleettest.Document("", "Cluster", "demo", "paused: false")
)

func template(instanceType string) string {
	return fleettest.Document("infrastructure", "AWSMachineTemplate", "t", "instanceType: "+instanceType)
}

// root is a kustomization in a folder, with one file and some settings.
func root(folder, manifests string, settings ...string) files {
	return files{
		folder + "/all.yaml":           manifests,
		folder + "/kustomization.yaml": "resources: [all.yaml]\n" + strings.Join(settings, "\n"),
	}
}

const fails = "components: [absent]"

func joined(parts ...files) (all files) {
	for _, part := range parts {
		all = all.With(part)
	}
	return all
}

func deployed(t *testing.T, repository files) (units []*bundle.Unit) {
	for _, u := range repository.Units(t, input.Options{}) {
		units = append(units, &read.NewUnit(u, u.Resources, read.Options{}).Unit)
	}
	return units
}

// answer gives the file that the first w's reference leads to, or else the code and the message.
func answer(b *bundle.Bundle, units []*bundle.Unit) string {
	for _, u := range units {
		for _, r := range u.Resources {
			if !strings.HasSuffix(r.Name, "w") || u.Source.Failure != nil {
				continue
			}
			found, problem := b.Resolve(bundle.RefAt(r.Get("spec", "ref"), ""))
			if problem != nil {
				return problem.Kind.Code + ": " + problem.Message
			}
			return filepath.ToSlash(found.File)
		}
	}
	return "nothing refers"
}

func TestAReferenceLeavesItsUnitForTheNearestThatDeploysAnAnswer(t *testing.T) {
	const missing = "template-missing: AWSMachineTemplate t is not in the input"
	small, large := template("m5.large"), template("m5.4xlarge")
	inNamespace := func(namespace, manifests string) string {
		return strings.ReplaceAll(manifests, "metadata: {", "metadata: {namespace: "+namespace+", ")
	}
	for name, c := range map[string]struct {
		repository files
		want       string
	}{
		"its own unit first":      {joined(root("a", small), root("b", group+large)), "b/all.yaml"},
		"another root":            {joined(root("a", group), root("b", small)), "b/all.yaml"},
		"a root, from a file":     {joined(files{"w.yaml": group}, root("b", small)), "b/all.yaml"},
		"a file, from a root":     {joined(root("a", group), files{"t.yaml": small}), "t.yaml"},
		"a root before a file":    {joined(root("x/a", group), root("b", small), files{"x/t.yaml": large}), "b/all.yaml"},
		"the nearest folder":      {joined(root("dev/t", small), root("prod/t", large), root("prod/w", group)), "prod/t/all.yaml"},
		"the nearest to a file":   {joined(root("dev/t", small), root("prod/t", large), files{"prod/w.yaml": group}), "prod/t/all.yaml"},
		"the nearest of files":    {joined(files{"dev/t.yaml": small, "prod/t.yaml": large}, root("prod/w", group)), "prod/t.yaml"},
		"the same namespace":      {joined(root("x/a", group, "namespace: n1"), root("x/b", small), root("c", large, "namespace: n1")), "c/all.yaml"},
		"no other namespace":      {joined(root("a", group, "namespace: n1"), root("b", small, "namespace: n2")), "template-missing: AWSMachineTemplate n1/t is not in the input"},
		"two that agree":          {joined(root("a", group), root("b", small), root("c", small)), "b/all.yaml"},
		"in different namespaces": {joined(root("a", group), root("b", small, "namespace: n1"), root("c", small, "namespace: n2")), "b/all.yaml"},
		"the folder before the file": {files{
			"lib/w.yaml": group, "lib/t.yaml": small, "other/t.yaml": large,
			"prod/w/kustomization.yaml": "resources: [../../lib/w.yaml]",
			"prod/t/kustomization.yaml": "resources: [../../other/t.yaml]",
			"dev/kustomization.yaml":    "resources: [../lib/t.yaml]",
		}, "other/t.yaml"},
		"and then the file": {files{
			"lib/w.yaml": group, "lib/t.yaml": small, "other/t.yaml": large,
			"w/kustomization.yaml": "resources: [../lib/w.yaml]",
			"a/kustomization.yaml": "resources: [../other/t.yaml]",
			"b/kustomization.yaml": "resources: [../lib/t.yaml]",
		}, "lib/t.yaml"},
		"the same deployer before the nearest folder": {files{
			"flux.yaml":     fleettest.Flux("top", "top", ""),
			"top/flux.yaml": fleettest.Flux("groups", "x/w", "") + fleettest.Flux("templates", "y", ""),
			"x/w/w.yaml":    group, "y/t.yaml": small,
		}.With(root("x/t", large)), "y/t.yaml"},
		"a stale namespace": {joined(
			root("a", strings.Replace(group, "name: t", "name: t, namespace: old", 1), "namespace: n1"), root("b", small, "namespace: n1"),
		), "b/all.yaml"},

		"two that differ": {joined(root("a", group), root("b", small), root("c", large)),
			"template-ambiguous: the builds b and c deploy AWSMachineTemplate t differently; rename one, or put them in different namespaces"},
		"two classes that agree": {joined(root("a", cluster), root("b", class+small), root("c", class+small)), "b/all.yaml"},
		"two classes whose templates differ": {joined(root("a", cluster), root("b", class+small), root("c", class+large)),
			"template-ambiguous: the builds b and c deploy ClusterClass c differently; rename one, or put them in different namespaces"},
		"two classes, of which one lacks its template": {joined(root("a", cluster), root("b", class+small), root("c", class)),
			"template-ambiguous: the builds b and c deploy ClusterClass c differently; rename one, or put them in different namespaces"},
		"the same among plain files": {files{"a/w.yaml": cluster, "b/c.yaml": class + small, "c/c.yaml": class + large},
			"template-ambiguous: both ClusterClass c (b/c.yaml:2) and ClusterClass c (c/c.yaml:2) match this reference; remove or rename one"},
		"copies in two namespaces of one unit": {files{"w.yaml": group + inNamespace("n1", small) + inNamespace("n2", small)},
			"template-ambiguous: both AWSMachineTemplate n1/t (w.yaml:7) and AWSMachineTemplate n2/t (w.yaml:12) match this reference; remove or rename one"},

		"no template of another version of the root": {joined(root("dev", group), root("prod", group+small)), missing},
		"but one beside a namesake elsewhere": {joined(
			root("a", group, "namespace: n1"), root("b", inNamespace("n2", group)+inNamespace("n1", small)),
		), "b/all.yaml"},
		"and its class":                         {joined(root("dev", cluster), root("prod", cluster+class)), "prod/all.yaml"},
		"no template that it fails to list":     {joined(root("a", group), files{"a/more/t.yaml": small}), missing},
		"but a Cluster that is applied by hand": {joined(root("a", member), files{"a/demo.yaml": demo}), "a/demo.yaml"},
		"a misspelt class": {joined(root("a", strings.Replace(cluster, "name: c}", "name: klass}", 1)), root("b", strings.Replace(class, "name: c}", "name: class}", 1))),
			"template-missing: ClusterClass klass is not in the input (did you mean class?)"},

		"none of its own under another name": {files{
			"base/all.yaml": group + small, "base/kustomization.yaml": "resources: [all.yaml]",
			"a/kustomization.yaml": "resources: [../base]\nnamePrefix: a-", "b/kustomization.yaml": "resources: [../base]",
		}, missing},
		"nor where only the template is shared": {joined(root("base", small), files{
			"a/w.yaml": group, "a/kustomization.yaml": "resources: [../base, w.yaml]\nnamePrefix: a-", "b/kustomization.yaml": "resources: [../base]",
		}), missing},
		"none where its own may be remote": {joined(root("a", group, "components: [example.com/c]"), root("b", small)), missing},
		"but that of a root in its own cluster": {joined(root("a", group, "components: [example.com/c]"), files{
			"b/all.yaml": small, "flux.yaml": fleettest.Flux("a", "a", "") + fleettest.Flux("b", "b", ""),
		}), "b/all.yaml"},
		"unless that one is sent elsewhere": {joined(root("a", group, "components: [example.com/c]"), files{
			"b/all.yaml": small, "flux.yaml": fleettest.Flux("a", "a", "") + fleettest.Flux("b", "b", "kubeConfig: {secretRef: {name: b}}"),
		}), missing},
		"or is declared elsewhere": {joined(root("a", group, "components: [example.com/c]"), files{
			"b/all.yaml": small, "x/flux.yaml": fleettest.Flux("a", "a", ""), "y/flux.yaml": fleettest.Flux("b", "b", ""),
		}), missing},
		"none of another cluster": {files{
			"a/all.yaml": fleettest.Flux("flux-system", "a", "") + group, "b/all.yaml": fleettest.Flux("flux-system", "b", "") + small,
		}, missing},
		"but one of a root that Flux names beside it": {files{
			"a/all.yaml": fleettest.Flux("flux-system", "a", "") + group, "flux.yaml": fleettest.Flux("t", "b", ""), "b/all.yaml": small,
		}, "b/all.yaml"},
		"its own root's file, where that cannot be built here": {joined(root("x/base", small), root("x/dev", large), files{
			"x/other/kustomization.yaml": "resources: [../base]", "x/dev/w.yaml": group,
			"prod/kustomization.yaml": "resources: [../x/base, ../x/dev/w.yaml, example.com/r]\npatches: [{patch: '{apiVersion: v1, kind: A, metadata: {name: a}}'}]",
		}), "x/base/all.yaml"},
		"two roots of one name": {joined(root("w", group), files{
			"a/flux.yaml": fleettest.Flux("t", "small", ""), "small/t.yaml": small, "b/flux.yaml": fleettest.Flux("t", "large", ""), "large/t.yaml": large,
		}), "template-ambiguous: the builds Kustomization flux-system/t (a/flux.yaml:2) and Kustomization flux-system/t (b/flux.yaml:2) " +
			"deploy AWSMachineTemplate t differently; rename one, or put them in different namespaces"},

		"none that the function would not see": {joined(root("a", group, "transformers: ['{apiVersion: capa-annotator.io/v1, kind: CapacityAnnotator}']"), root("b", small)), missing},

		"a plain file that is nearer than a root's": {joined(files{"x/w.yaml": group, "x/t.yaml": small}, root("b", large)), "x/t.yaml"},
		"a root's that is nearer":                   {joined(files{"x/w.yaml": group, "t.yaml": small}, root("x/b", large)), "x/b/all.yaml"},
		"neither, where they differ": {joined(files{"w.yaml": group, "example/t.yaml": small}, root("b", large)),
			"template-ambiguous: both AWSMachineTemplate t (example/t.yaml:2) and AWSMachineTemplate t (b/all.yaml:2) match this reference; remove or rename one"},

		"nothing from a broken root": {joined(root("a", cluster), root("b", class, fails)), "build-failed: ClusterClass c comes from b, which does not build"},
		"nor from a rival of one":    {joined(root("a", cluster), root("b", class), root("c", class, fails)), "build-failed: ClusterClass c comes from c, which does not build"},
		"unless that is further":     {joined(root("x/a", cluster), root("x/b", class), root("c", class, fails)), "x/b/all.yaml"},
		"a broken root's Cluster":    {joined(root("a", member), root("b", demo, fails)), "b/all.yaml"},
		"after one that builds":      {joined(root("a", member), root("b", demo, fails), root("c", demo)), "c/all.yaml"},

		"nothing that a folder only gathers": {joined(root("w", group), root("x/t", small), files{
			"x/kustomization.yaml": "resources: [t]", "flux.yaml": fleettest.Flux("t", "x/t", fleettest.TypePatch("c5.large")),
		}), "x/t/all.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			units := deployed(t, c.repository)
			if got := answer(bundle.New(units, nil), units); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestADraftRefersToWhatIsDeployedAndNothingRefersToIt(t *testing.T) {
	draft := func(manifests string) []*bundle.Unit {
		return []*bundle.Unit{{Source: source.Loose(nil), Resources: fleettest.Resources(t, manifests)}}
	}
	for _, c := range []struct{ deployed, draft, want string }{
		{template("m5.large"), group, "a/all.yaml"},
		{template("m5.large"), group + template("m5.large"), "in.yaml"},
		{group, template("m5.large"), "template-missing: AWSMachineTemplate t is not in the input"},
	} {
		units, drafts := deployed(t, root("a", c.deployed)), draft(c.draft)
		if got := answer(bundle.New(units, drafts), slices.Concat(units, drafts)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAFileThatABrokenRootSharesIsReadInItsDraft(t *testing.T) {
	units := deployed(t, root("a", group, fails))
	resources := slices.Concat(units[1].Source.Files[0].Resources, fleettest.Resources(t, template("m5.large")))
	drafts := []*bundle.Unit{{Source: source.Loose(nil), Resources: resources}}
	if got := answer(bundle.New(units, drafts), drafts); got != "in.yaml" {
		t.Errorf("got %s", got)
	}
}

func TestAKindIsListedFromEveryUnitThatBuilds(t *testing.T) {
	b := bundle.New(deployed(t, joined(files{"z.yaml": demo + group}, root("a", demo), root("b", demo, fails))), nil)
	var got []string
	for _, r := range b.OfKind("cluster.x-k8s.io", "Cluster") {
		got = append(got, filepath.ToSlash(r.File))
	}
	if !slices.Equal(got, []string{"z.yaml", "a/all.yaml"}) {
		t.Errorf("got %v", got)
	}
}

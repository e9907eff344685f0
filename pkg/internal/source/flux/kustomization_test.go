package flux_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

type files = fleettest.Files

func group(name, spec string) string {
	return "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata: {name: " + name + "}\nspec: {" + spec + "}\n"
}

// deploying gives a repository whose Kustomization f builds the folder app.
func deploying(spec string) files {
	return files{"f.yaml": fleettest.Flux("f", "app", spec), "app/w.yaml": group("w", "")}
}

func rootF(t *testing.T, units []*source.Unit) *source.Unit {
	t.Helper()
	for _, u := range units {
		if u.Name == "Kustomization flux-system/f" {
			return u
		}
	}
	t.Fatal("f is no root")
	return nil
}

func namesOf(u *source.Unit) (names []string) {
	for _, r := range u.Resources {
		names = append(names, strings.TrimPrefix(r.Namespace+"/"+r.Name, "/"))
	}
	return names
}

var expect = fleettest.Expect

func TestAKustomizationBuildsItsFolderWithItsOwnSettings(t *testing.T) {
	const own = "resources: [w.yaml]\nnamespace: own\nnamePrefix: a-\nnameSuffix: -b"
	component := files{"more/kustomization.yaml": "kind: Component\nresources: [v.yaml]", "more/v.yaml": group("v", "")}
	for name, c := range map[string]struct {
		spec  string
		files files
		want  string
	}{
		"every manifest below": {"", files{"app/a/b/v.yml": group("v", ""), "app/j.json": `{"apiVersion": "v1", "kind": "A"}`}, "[v w]"},
		"a kustomization whole": {
			"", files{"app/k/kustomization.yaml": "resources: [v.yaml]\nnamePrefix: k-", "app/k/v.yaml": group("v", ""), "app/k/u.yaml": group("u", "")}, "[k-v w]",
		},
		"the folder's own settings": {"", files{"app/kustomization.yaml": own, "app/v.yaml": group("v", "")}, "[own/a-w-b]"},
		"are replaced":              {"targetNamespace: n1, namePrefix: p-, nameSuffix: -s", files{"app/kustomization.yaml": own}, "[n1/p-w-s]"},
		"components":                {"components: [../more]", component, "[w v]"},
		"a missing component fails": {"components: [../more, ../absent]", component, "[]"},
		"unless it is ignored":      {"components: [../more, ../absent], ignoreMissingComponents: true", component, "[w v]"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, "resources", namesOf(rootF(t, deploying(c.spec).With(c.files).Units(t, input.Options{}))), c.want)
		})
	}
}

func TestItsPatchesComeAfterTheFolders(t *testing.T) {
	set := func(value string) string {
		return "patches: [{target: {name: w}, patch: '- {op: add, path: /spec/key, value: " + value + "}'}]"
	}
	f := deploying(set("flux")).With(files{"app/kustomization.yaml": "resources: [w.yaml]\n" + set("folder")})
	u := rootF(t, f.Units(t, input.Options{}))
	expect(t, "value", u.Resources[0].Get("spec", "key").Text(), "flux")
	expect(t, "host", u.Host, "Kustomization flux-system/f (f.yaml:2)")
	u = rootF(t, deploying("patches: [text]").Units(t, input.Options{}))
	expect(t, "a patch that is none", u.Failure.Place.Position(), "f.yaml:5")
}

func TestOnlyAFolderInThisRepositoryIsBuilt(t *testing.T) {
	for _, path := range []string{"absent", "app/w.yaml"} {
		u := rootF(t, deploying("").With(files{"f.yaml": fleettest.Flux("f", path, "")}).Units(t, input.Options{}))
		if u.IsBuilt || u.Failure != nil {
			t.Fatalf("%s: %+v", path, u.Output)
		}
		expect(t, "gap", []string{u.Place.Position(), u.Gaps[0].Place.Field, u.Gaps[0].Reason}, "[f.yaml:2 spec.path its path is not in this repository]")
	}
}

func TestVariablesAreFilledInAfterTheBuild(t *testing.T) {
	configMap := func(name, data string) string {
		return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {" + data + "}}\n"
	}
	const one, two = "{kind: ConfigMap, name: one}", "{kind: ConfigMap, name: two}"
	const secret, optional = "{kind: Secret, name: one}", "{kind: Secret, name: s, optional: true}"
	const absent = "{kind: ConfigMap, name: absent, optional: true}"
	const off = "{kustomize.toolkit.fluxcd.io/substitute: disabled}"
	vars := configMap("one, namespace: flux-system", "A: one, B: one") + configMap("two", `A: "t\nwo"`) +
		configMap("two, namespace: other", "A: other") + "---\n{apiVersion: v1, kind: Secret, metadata: {name: two}, stringData: {A: hidden}}\n"
	for name, c := range map[string]struct{ postBuild, metadata, want string }{
		"no variables":          {"", "", "${A:=a} ${B:=b} ${V:=v}"},
		"always":                {"substituteStrategy: Always", "", "a b given"},
		"inline":                {"substitute: {A: x}", "", "x b given"},
		"over a --var":          {"substitute: {V: x}", "", "a b x"},
		"a later source wins":   {"substituteFrom: [" + one + ", " + two + "]", "", "two one given"},
		"inline wins over all":  {"substitute: {A: x}, substituteFrom: [" + one + "]", "", "x one given"},
		"an unseen source":      {"substitute: {A: x}, substituteFrom: [" + secret + ", " + optional + "]", "", "x ${B:=b} given"},
		"an optional one":       {"substitute: {A: x}, substituteFrom: [" + optional + "]", "", "x ${B:=b} given"},
		"an optional ConfigMap": {"substitute: {A: x}, substituteFrom: [" + absent + "]", "", "x b given"},
		"and nothing else":      {"substituteFrom: [" + absent + "]", "", "${A:=a} ${B:=b} ${V:=v}"},
		"a later Secret's key":  {"substituteFrom: [" + one + ", {kind: Secret, name: two}]", "", "${A:=a} one given"},
		"an earlier one's":      {"substituteFrom: [{kind: Secret, name: two}, " + two + "]", "", "two b given"},
		"off by a label":        {"substitute: {A: x}", ", labels: " + off, "${A:=a} ${B:=b} ${V:=v}"},
		"off by an annotation":  {"substitute: {A: x}", ", annotations: " + off, "${A:=a} ${B:=b} ${V:=v}"},
	} {
		t.Run(name, func(t *testing.T) {
			f := deploying("postBuild: {" + c.postBuild + "}")
			f = f.With(files{"vars.yaml": vars, "app/w.yaml": group("w"+c.metadata, "key: '${A:=a} ${B:=b} ${V:=v}'")})
			u := rootF(t, f.Units(t, input.Options{Options: deployers.Options{Vars: map[string]string{"V": "given"}}}))
			expect(t, "value", u.Resources[0].Get("spec", "key").Text(), c.want)
			expect(t, "a gap", u.Gaps != nil, fmt.Sprint(strings.Contains(c.postBuild, "From") && strings.Contains(c.want, "$")))
		})
	}
}

func TestWhatComesOfAVariable(t *testing.T) {
	build := func(postBuild, value string) *source.Unit {
		f := deploying("postBuild: {" + postBuild + "}").With(files{"app/w.yaml": group("w", "key: '"+value+"'")})
		return rootF(t, f.Units(t, input.Options{}))
	}
	key := func(u *source.Unit) manifest.Field { return u.Resources[0].Get("spec", "key") }
	expect(t, "its line", key(build("substitute: {A: m5.large}", "${A}")).Place().Position(), "f.yaml:5")
	expect(t, "a number", string(key(build("substitute: {A: '3'}", "${A}")).JSON()), "3")
	expect(t, "an optional source may hold it", key(build("substituteFrom: [{kind: Secret, name: s, optional: true}]", "${A}")).Text(), "${A}")
	const unknown = "nothing here deploys ConfigMap c to its cluster and namespace; mend that, or give the values that a node depends on with --var"
	expect(t, "no source", build("substituteFrom: [{kind: ConfigMap, name: c}]", "${A}").Gaps[0].Reason, unknown)
	if failure := build("substitute: {A: a}", "${A").Failure; failure == nil || !strings.Contains(failure.Reason, "MachineDeployment w: ") {
		t.Errorf("a broken expression: %v", failure)
	}
}

func annotate(u *source.Unit) source.Patch {
	target := manifest.Target{Resource: u.Resources[0], Path: []string{"metadata", "annotations"}}
	return u.Root.Patch(u.Output, []splice.Edit{{Target: target, Set: splice.Strings(map[string]string{"a": "b"})}})
}

func TestThePatchIsKeptInTheKustomization(t *testing.T) {
	f := deploying("patches: [{target: {name: w}, patch: '- {op: add, path: /spec/key, value: v}'}]")
	edits := annotate(rootF(t, f.Units(t, input.Options{}))).Writes.Edits
	edited, err := splice.Apply(edits[0].Resource.Source, edits)
	if err != nil {
		t.Fatal(err)
	}
	f["f.yaml"] = string(edited.Text())
	r := rootF(t, f.Units(t, input.Options{})).Resources[0]
	expect(t, "both apply", []string{r.Annotation("a"), r.Get("spec", "key").Text()}, "[b v]")
	u := rootF(t, f.Units(t, input.Options{Regenerate: true}))
	expect(t, "a second run", []any{u.HasPatch, u.Resources[0].Annotation("a"), annotate(u).Writes.IsEmpty()}, "[true  true]")
	expect(t, "removed", u.Root.Patch(u.Output, nil).Writes.Edits[0].Remove, "[1]")
}

func TestThePatchNeedsAKustomizationThatCanBeEdited(t *testing.T) {
	f := deploying("").With(files{".git": "", "c/kustomization.yaml": "resources: [../f.yaml]\n"})
	expect(t, "not named", annotate(rootF(t, f.Units(t, input.Options{}, "c"))).Obstacle, "f.yaml is not among the paths that were named")
	expect(t, "named", annotate(rootF(t, f.Units(t, input.Options{}))).Obstacle, "<nil>")
}

package kustomize_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

func TestARootIsOutlinedAndBuilt(t *testing.T) {
	u := rootOf(t, base.With(files{
		"prod/Kustomization": "bases: [../base]\ncomponents: [../more]\nnamePrefix: p-\nnamespace: n1\n" +
			"validators: [absent.yaml]\nbuildMetadata: [originAnnotations]\n",
		"more/" + top: "kind: Component\nresources: [t.yaml]\n", "more/t.yaml": plain + "---\n" + strings.Replace(plain, "t}", "u}", 1),
		"unused/" + top: "kind: Component\n",
	}), input.Options{})
	expect(t, "resources", namesOf(u.Resources), "[n1/p-w n1/p-t n1/p-u]")
	expect(t, "outline", []any{u.Name, u.Place, len(u.Files), u.HasPatch}, "[prod  (prod/Kustomization:1) 2 false]")
	expect(t, "output", []bool{u.IsBuilt, u.ShowsGroups(), u.FailsForGaps}, "[true true false]")
	paths := []string{source.RealPath("base"), source.RealPath("more"), source.RealPath("prod/Kustomization")}
	expect(t, "includes and host", strings.Join(append(u.Includes, u.Host), " "), filepath.ToSlash(strings.Join(paths, " ")))
	expect(t, "original", u.Resources[2].Original.Root().Place(), "Thing u (more/t.yaml:3)")
	const whole = `{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"MachineDeployment","metadata":{"name":"p-w","namespace":"n1"},"spec":{"replicas":1}}`
	expect(t, "no mark is left", string(u.Resources[0].Root().JSON()), whole)
}

func TestWhatAGeneratorMakesComesFromTheKustomization(t *testing.T) {
	u := rootOf(t, files{top: "configMapGenerator: [{name: c, envs: [e]}]\nsecretGenerator: [{name: s, files: [k=e]}]", "e": "A=b"}, input.Options{})
	expect(t, "generated", []any{u.Resources[0].File, u.Resources[0].Get("data", "A").Text(), u.Resources[1].Get("data").Len(), u.Gaps}, "[kustomization.yaml b 1 []]")
}

func TestEachDraftHasItsOwnEdits(t *testing.T) {
	u := rootOf(t, base, input.Options{})
	for _, value := range []string{"first", "second", ""} {
		draft := &source.Draft{}
		if value != "" {
			edit := splice.Edit{Target: manifest.Target{Resource: u.Files[0].Resources[0], Path: []string{"spec"}}}
			edit.Set = splice.Strings(map[string]string{"key": value})
			draft.Edits = map[*manifest.File][]splice.Edit{u.Files[0]: {edit}}
		}
		expect(t, "value", u.Root.Build(draft).Resources[0].Get("spec", "key").Text(), value)
	}
}

func TestARootThatDoesNotBuildSaysWhereAndWhy(t *testing.T) {
	const badPatch = "\npatches: [{target: {name: '.*'}, patch: '[{\"op\": \"remove\", \"path\": \"/absent\"}]'}]"
	for name, c := range map[string]struct {
		files           files
		at, reason      string
		groups, forGaps bool
	}{
		"empty":                              {files{top: ""}, top, "the kustomization is empty", false, false},
		"no YAML":                            {files{top: "a: b\nc: [}"}, top + ":2", "", false, false},
		"unknown field":                      {files{top: "resource: []"}, top + ":1", "unknown field", false, false},
		"absent file":                        {files{top: "resources: [absent.yaml]"}, top + ":1", "absent.yaml does not exist", false, false},
		"a bare folder":                      {files{top: "resources: [d]", "d/t.yaml": plain}, top + ":1", "kustomize: accumulating", false, false},
		"broken file":                        {files{top: "resources: [t.yaml]", "t.yaml": "a: b\nc: [}"}, "t.yaml:2", "", false, false},
		"broken patch":                       {files{top: "patches: [{path: p.yaml}]", "p.yaml": "a: b\nc: [}"}, "p.yaml:2", "", false, false},
		"absent patch":                       {files{top: "patches: [{path: p.yaml}]"}, top + ":1", "kustomize: ", false, false},
		"a cycle":                            {files{top: "resources: [d]", "d/" + top: "resources: [.]"}, "d/" + top + ":1", "includes d/kustomization.yaml, which", false, false},
		"a broken group":                     {files{top: "resources: [w.yaml]", "w.yaml": "kind: MachineSet\nc: [}"}, "w.yaml:2", "", true, false},
		"beside a group":                     {files{top: "resources: [absent.yaml, w.yaml]", "w.yaml": group}, top + ":1", "absent.yaml does not exist", true, false},
		"no group":                           {files{top: "resources: [t.yaml]" + badPatch, "t.yaml": plain}, top + ":1", "kustomize: ", false, false},
		"a group":                            {files{top: "resources: [w.yaml]" + badPatch, "w.yaml": group}, top + ":1", "kustomize: ", true, false},
		"a group's patch":                    {files{top: "patches: [{patch: '{apiVersion: v1, kind: MachineSet, metadata: {name: w}}'}]"}, top + ":1", "kustomize: ", true, false},
		"a broken list of a group's patches": {files{top: "patchez: [{target: {kind: MachineSet}}]"}, top + ":1", "unknown field", true, false},
		"in a base":                          {files{top: "resources: [d]", "d/" + top: "resources: [w.yaml]" + badPatch, "d/w.yaml": group}, "d/" + top + ":1", "kustomize: error in remove", true, false},
		"in a component": {
			files{top: "resources: [w.yaml]\ncomponents: [d]", "w.yaml": group, "d/" + top: "kind: Component" + badPatch}, "d/" + top + ":1", "kustomize: error in remove", true, false,
		},
		"a gap":                    {files{top: "resources: [t.yaml, ../out]" + badPatch, "t.yaml": plain}, top + ":1", "kustomize: ", false, true},
		"a duplicate beside a gap": {files{top: "resources: [t.yaml, u.yaml, ../out]", "t.yaml": plain, "u.yaml": plain}, top + ":1", "kustomize: ", false, false},
		"a key twice":              {files{top: "resources: [w.yaml]", "w.yaml": group + "  replicas: 2\n"}, "w.yaml:6", `"replicas" is already on line 5`, true, false},
		"cut short": {
			files{top: "resources: [w.yaml]", "w.yaml": strings.ReplaceAll(group+"---\n"+plain, "\n", "\r")}, "w.yaml:7", "CR line ends", true, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := rootOf(t, c.files, input.Options{})
			if u.IsBuilt || u.Failure == nil || !strings.Contains(u.Failure.Reason, c.reason) {
				t.Fatalf("%+v", u.Failure)
			}
			expect(t, "place", u.Failure.Place.Position(), c.at)
			if u.ShowsGroups() != c.groups || u.FailsForGaps != c.forGaps {
				t.Errorf("may hold groups: %v; fails for gaps: %v", u.ShowsGroups(), u.FailsForGaps)
			}
		})
	}
}

func TestFilesThatKustomizeReadsWholeAreBuilt(t *testing.T) {
	for _, text := range []string{
		strings.ReplaceAll("---\n"+group, "\n", "\r"),
		strings.ReplaceAll(group+"---\n"+plain, "\n", "\r\n"),
	} {
		if u := rootOf(t, files{top: "resources: [w.yaml]", "w.yaml": text}, input.Options{}); !u.IsBuilt {
			t.Errorf("%q: %v", text, u.Failure)
		}
	}
}

func TestWhatNeedsMoreThanTheRepositoryIsLeftOut(t *testing.T) {
	const plugin = "{apiVersion: example.com/v1, kind: Sops, metadata: {name: s}}"
	const prefixer = "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: p}, prefix: p-, fieldSpecs: [{path: metadata/name}]}"
	f := files{"w.yaml": group, "plugin.yaml": plugin, "both.yaml": prefixer + "\n---\n" + plugin, "example.com/x/t.yaml": plain}
	for _, c := range []struct{ text, names, gaps string }{
		{"- https://127.0.0.1:1/r.git", "[w]", "[resources[1] (kustomization.yaml:3) https://127.0.0.1:1/r.git is remote, and nothing is fetched]"},
		{"- example.com/x/t.yaml", "[w t]", "[]"},
		{"components: [../out]", "[w]", "[components[0] (kustomization.yaml:3) ../out is outside the repository]"},
		{"generators: [plugin.yaml]", "[w]", "[Sops s (plugin.yaml:1) the plugin Sops is not run]"},
		{"transformers: [both.yaml]", "[p-w]", "[Sops s (both.yaml:3) the plugin Sops is not run]"},
		{"generators: ['" + plugin + "']", "[w]", "[generators[0] (kustomization.yaml:3) the plugin Sops is not run]"},
		{"transformers: ['" + prefixer + "']", "[p-w]", "[]"},
		{
			"secretGenerator: [{name: s, envs: [absent], options: {disableNameSuffixHash: true}}]", "[w s]",
			"[secretGenerator (kustomization.yaml:3) the files of the secret s are not in the repository]",
		},
	} {
		u := rootOf(t, f.With(files{top: "resources:\n- w.yaml\n" + c.text}), input.Options{})
		expect(t, c.text, namesOf(u.Resources), c.names)
		expect(t, c.text, gapsOf(u), c.gaps)
	}
}

func TestARootAnnotatesItselfIfTheFunctionRunsLast(t *testing.T) {
	const function = "{apiVersion: capa-annotator.io/v1, kind: CapacityAnnotator, metadata: {name: f}}"
	const byImage = "{apiVersion: v1, kind: ConfigMap, metadata: {name: f, annotations: {config.kubernetes.io/function: 'exec: {path: capa-annotator}'}}}"
	const runs = "transformers: [../fn]\n"
	f := base.With(files{
		"fn/" + top: "resources: [f.yaml]", "fn/f.yaml": function, "image.yaml": byImage,
		"a/" + top: "resources: [../base]\n" + runs, "b/" + top: "resources: [t.yaml]\n" + runs, "b/t.yaml": plain,
		"component/" + top: "kind: Component\nnamePrefix: p-",
	})
	for text, want := range map[string]string{
		"resources: [../base]":                          "[false false]",
		"transformers: ['" + function + "']":            "[true true]",
		"transformers: [../image.yaml]":                 "[true true]",
		runs:                                            "[true true]",
		"resources: [../a]":                             "[true true]",
		"resources: [../a, ../b]":                       "[true true]",
		"resources: [../a, ../b/t.yaml]":                "[true false]",
		"resources: [../a]\ncomponents: [../component]": "[true false]",
		"resources: [../a]\npatches: [{target: {name: w}, patch: '[{\"op\": \"add\", \"path\": \"/spec/a\", \"value\": 1}]'}]": "[true false]",
	} {
		u := rootOf(t, f.With(files{"prod/" + top: text}), input.Options{}, "prod")
		expect(t, text, []bool{u.Function.Exists(), u.AnnotatesItself}, want)
		if !u.IsBuilt || u.Gaps != nil {
			t.Errorf("%s: %v %v", text, u.Failure, gapsOf(u))
		}
	}
}

func TestAValueKeepsTheLineThatSetIt(t *testing.T) {
	patch := func(target, path string) string {
		return "- {target: {" + target + "}, patch: '- {op: add, path: " + path + ", value: chosen}'}\n"
	}
	const merge = "{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: w}, spec: {key: chosen}}"
	const copies = "replacements: [{source: {kind: ConfigMap, fieldPath: data.v}, targets: [{select: {name: w}, fieldPaths: [spec.key], options: {create: true}}]}]\n"
	own := patch("name: w", "/spec/key")
	byKind := patch("kind: MachineDeployment", "/spec/key")
	otherKind := patch("kind: Thing, name: w", "/spec/key")
	f := base.With(files{
		"prod/p.yaml": "\n" + merge, "prod/ops.yaml": "- op: add\n  path: /spec\n  value:\n    key: chosen\n",
		"mid/" + top:  "resources: [../base]\npatches:\n" + own,
		"prod/c.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {v: chosen}",
	})
	for name, c := range map[string]struct{ resources, text, want string }{
		"a line of an inline patch":   {"../base", "patches:\n- target: {name: w}\n  patch: |\n    - op: add\n      path: /spec/key\n      value: chosen\n", "prod/" + top + ":7"},
		"a merge in a file":           {"../base", "patches:\n- path: p.yaml\n" + byKind, "prod/p.yaml:2"},
		"an old merge":                {"../base", "patchesStrategicMerge: [p.yaml]", "prod/p.yaml:2"},
		"an old inline merge":         {"../base", "patchesStrategicMerge: ['" + merge + "']", "prod/" + top + ":2"},
		"an old JSON patch":           {"../base", "patchesJson6902: [{target: {name: w}, path: ops.yaml}]", "prod/ops.yaml:4"},
		"the last patch":              {"../base", "patches:\n" + own + own, "prod/" + top + ":4"},
		"the outer layer":             {"../mid", "patches:\n" + own, "prod/" + top + ":3"},
		"an inner layer":              {"../mid", "", "mid/" + top + ":3"},
		"that field":                  {"../base", "patches:\n" + own + patch("name: w", "/spec/other"), "prod/" + top + ":3"},
		"that name":                   {"../base", "patches:\n" + own + patch("name: v", "/spec/key"), "prod/" + top + ":3"},
		"that kind":                   {"../base", "patches:\n" + byKind + otherKind, "prod/" + top + ":3"},
		"a patch before a value":      {"../base", "configMapGenerator: [{name: c, literals: [v=chosen]}]\npatches:\n" + own, "prod/" + top + ":4"},
		"a literal that is copied":    {"../base", copies + "configMapGenerator: [{name: c, literals: [v=chosen]}]", "prod/" + top + ":3"},
		"a short one may be anyone's": {"../base", copies + "configMapGenerator: [{name: c, literals: [v=short]}]", "base/w.yaml:5"},
		"data that is copied":         {"../base, c.yaml", copies, "prod/c.yaml:4"},
	} {
		t.Run(name, func(t *testing.T) {
			u := rootOf(t, f.With(files{"prod/" + top: "resources: [" + c.resources + "]\n" + c.text}), input.Options{}, "prod")
			if !u.IsBuilt {
				t.Fatal(u.Failure)
			}
			expect(t, "key", u.Resources[0].Get("spec", "key").Place().Position(), c.want)
		})
	}
}

func TestOnlyWhatAPatchChangesMoves(t *testing.T) {
	const patches = "patches:\n- {target: {name: w}, patch: '- {op: add, path: /spec/list/-, value: b}'}\n" +
		"- {target: {name: w}, patch: '- {op: add, path: /metadata/labels, value: {k: v}}'}\n" +
		"- {target: {name: v}, patch: '- {op: add, path: /metadata/name, value: p-w}'}\n"
	r := rootOf(t, files{"w.yaml": group + "  list: [a]\n", top: "resources: [w.yaml]\nnamePrefix: p-\n" + patches}, input.Options{}).Resources[0]
	expect(t, "untouched", r.Get("spec", "replicas").Place().Position(), "w.yaml:5")
	expect(t, "an item", r.Get("spec", "list").Items()[1].Place().Position(), top+":4")
	expect(t, "a label", r.Get("metadata", "labels", "k").Place().Position(), top+":5")
	expect(t, "a name", r.Get("metadata", "name").Place().Position(), "w.yaml:3")
}

func TestAStackMayBeAddedToWithNoEffectOnAnother(t *testing.T) {
	base.With(files{"base/" + top: "resources: [w.yaml]\nnamespace: own\nnamePrefix: a-\nnameSuffix: -b", "base/t.yaml": plain}).Enter(t)
	builder := &kustomize.Builder{Tree: source.NewTree([]string{"."}, nil)}
	declaring, _ := manifest.Parse("flux.yaml", []byte(fleettest.Flux("f", "base", "")))
	build := func(names kustomize.Names, more ...string) []string {
		stack, layer := builder.StackOn(source.RealPath("base"), declaring.Documents()[0])
		layer.Rename(names)
		layer.AddResources(more)
		stack.Gather()
		return namesOf(stack.Build(&source.Draft{}).Resources)
	}
	expect(t, "added to", build(kustomize.Names{Namespace: "n1", Prefix: "p-", Suffix: "-s"}, "t.yaml"), "[n1/p-w-s n1/p-t-s]")
	expect(t, "as it is", build(kustomize.Names{}), "[own/a-w-b]")
}

func TestAStackTakesADeployersComponentsAndPatches(t *testing.T) {
	const patches = "patches: [{target: {name: w}, patch: '- {op: add, path: /spec/key, value: v}'}]"
	f := base.With(files{"more/" + top: "kind: Component\nresources: [t.yaml]", "more/t.yaml": plain})
	u := rootOf(t, f.With(files{"f.yaml": fleettest.Flux("f", "base", "components: [../more], "+patches)}), input.Options{})
	expect(t, "resources", namesOf(u.Resources), "[w t]")
	expect(t, "place", u.Resources[0].Get("spec", "key").Place().Position(), "f.yaml:5")
	u = rootOf(t, f.With(files{"f.yaml": fleettest.Flux("f", "base", "patches: [text]")}), input.Options{})
	expect(t, "no patch", u.Failure.Place.Position(), "f.yaml:5")
}

func TestPatchFilesAreThoseOfAllThreeFields(t *testing.T) {
	const text = "patchesStrategicMerge: [a, \"x: y\n\n z\", '{}']\npatches: [{path: b}, {patch: x}]\npatchesJson6902: [{path: ../c}]"
	file, _ := manifest.Parse("dir/"+top, []byte(text))
	want := []string{source.RealPath("dir/a"), "", "", source.RealPath("dir/b"), "", source.RealPath("c")}
	expect(t, "paths", strings.Join(kustomize.PatchFiles(file), "|"), filepath.ToSlash(strings.Join(want, "|")))
}

func FuzzARootIsBuiltOrSaysWhyNot(f *testing.F) {
	f.Add("resources: [w.yaml]\npatches: [{path: w.yaml}]\n", "path: ./app\n  postBuild: {substitute: {A: b}}")
	f.Add("resources: [., ..]\ncomponents: [w.yaml]\nhelmCharts: [{name: a}]", "path: app\n  patches: [{patch: '[]'}]\n  components: [..]")
	f.Add("transformers: [w.yaml]\nsecretGenerator: [{name: a, files: [b=c]}]", "path: /\n  targetNamespace: a")
	f.Fuzz(func(t *testing.T, kustomization, spec string) {
		const flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: f}\n" +
			"spec:\n  sourceRef: {kind: GitRepository, name: flux-system}\n  "
		repository := files{"app/w.yaml": group, "app/" + top: kustomization, "flux.yaml": flux + spec}
		for _, u := range repository.Units(t, input.Options{Regenerate: true})[1:] {
			saysWhy := u.Failure != nil || u.Gaps != nil
			if !u.IsBuilt && (!saysWhy || u.Resources != nil) || u.IsBuilt && u.Failure != nil {
				t.Errorf("%+v", u.Output)
			}
		}
	})
}

func TestASecretWhoseFilesAreThereIsNoGap(t *testing.T) {
	u := rootOf(t, files{top: "secretGenerator: [{name: s, files: [key=name, name]}]", "name": "a"}, input.Options{})
	if !u.IsBuilt || u.Gaps != nil {
		t.Errorf("%+v", u.Faults)
	}
}

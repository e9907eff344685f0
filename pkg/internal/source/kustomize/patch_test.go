package kustomize_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

const (
	ours    = "capa-annotator.patch.yaml"
	target  = "  target:\n    group: cluster.x-k8s.io\n    kind: MachineDeployment\n    name: w\n    namespace: default\n"
	item    = "- path: " + ours + "\n" + target
	entry   = "patches:\n" + item
	merge   = mark + "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata:\n  annotations:\n    a/b: w\n  name: w\n"
	cluster = "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: c.1}, spec: {workers: [{name: a, old: x}]}}"
)

var regenerate = input.Options{Regenerate: true}

// annotate asks for a patch that gives each of the named resources its own name as an annotation.
func annotate(u *source.Unit, names ...string) source.Patch {
	var edits []splice.Edit
	for i, r := range u.Resources {
		if name := namesOf(u.Resources)[i]; slices.Contains(names, name) {
			target := manifest.Target{Resource: r, Path: []string{"metadata", "annotations"}}
			edits = append(edits, splice.Edit{Target: target, Set: splice.Strings(map[string]string{"a/b": name})})
		}
	}
	return u.Root.Patch(u.Output, edits)
}

// after gives a repository with some writes made.
func after(t *testing.T, f files, writes source.Writes) files {
	t.Helper()
	f = maps.Clone(f)
	for _, file := range writes.Files {
		name := filepath.ToSlash(file.Path)
		expect(t, "what "+name+" was", string(file.Was), f[name])
		f[name] = string(file.Content)
		if file.Content == nil {
			delete(f, name)
		}
	}
	for _, edit := range writes.Edits {
		edited, err := splice.Apply(edit.Resource.Source, []splice.Edit{edit})
		if err != nil {
			t.Fatal(err)
		}
		f[filepath.ToSlash(edit.Resource.File)] = string(edited.Text())
	}
	return f
}

// byKustomize builds a folder of a repository with the library alone.
func byKustomize(t *testing.T, f files, folder string) ([]*resource.Resource, error) {
	t.Helper()
	f.Enter(t)
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), folder)
	if err != nil {
		return nil, err
	}
	return built.Resources(), nil
}

func TestKustomizeAppliesAPatchToItsResourcesAlone(t *testing.T) {
	named := func(name string) string { return strings.Replace(group, "name: w", "name: "+name, 1) }
	f := base.With(files{
		"p/" + top: "resources: [../base]\nnamePrefix: p-", "s/" + top: "resources: [../base]\nnameSuffix: -s",
		"n/" + top: "resources: [../base]\nnamespace: n1", "back/" + top: "resources: [../base]\nnamespace: default",
	})
	for name, c := range map[string]struct {
		kustomization, own string
		names              []string
		files              string
	}{
		"before the top's names": {"resources: [../base]\nnamePrefix: x-\nnamespace: n1", "", []string{"n1/x-w"}, "patch"},
		"after a base's names":   {"resources: [../n, own.yaml]", named("v"), []string{"n1/w", "v"}, "default-v.patch n1-w.patch"},
		"renamed twins":          {"resources: [../p, ../s]", "", []string{"p-w"}, "patch"},
		"a twin's old name":      {"resources: [../base, ../p]", "", []string{"w", "p-w"}, "default-p-w.patch default-w.patch"},
		"a twin's old namespace": {"resources: [../base, ../n]", "", []string{"w"}, "patch"},
		"a twin with a history":  {"resources: [../back, ../p, ../s]", "", []string{"default/w"}, "patch"},
		"a variable in the name": {"resources: [own.yaml]", named("'${A}', namespace: n1"), []string{"n1/${A}"}, "n1-a.patch"},
		"clusters with like names": {
			"resources: [own.yaml]", cluster + "\n---\n" + strings.Replace(cluster, "c.1", "c-1", 1),
			[]string{"c.1", "c-1"}, "default-c-1.2.patch default-c-1.patch",
		},
	} {
		t.Run(name, func(t *testing.T) {
			repository := f.With(files{"prod/" + top: c.kustomization + "\n", "prod/own.yaml": c.own})
			patch := annotate(rootOf(t, repository, regenerate, "prod"), c.names...)
			if patch.Obstacle != nil {
				t.Fatal(patch.Obstacle)
			}
			var stems []string
			for _, file := range patch.Writes.Files {
				stems = append(stems, strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file.Path), "capa-annotator."), ".yaml"))
			}
			slices.Sort(stems)
			expect(t, "files", strings.Join(stems, " "), c.files)

			patched := after(t, repository, patch.Writes)
			u := rootOf(t, patched, regenerate, "prod")
			if again := annotate(u, c.names...); !u.HasPatch || !again.Writes.IsEmpty() || !slices.Equal(again.Parts, patch.Parts) {
				t.Errorf("a second run writes %+v", again.Writes)
			}
			built, err := byKustomize(t, patched, "prod")
			if err != nil {
				t.Fatal(err)
			}
			for i, want := range namesOf(u.Resources) {
				if !slices.Contains(c.names, want) {
					want = ""
				}
				expect(t, "by kustomize", built[i].GetAnnotations()["a/b"], want)
				expect(t, "left out", u.Resources[i].Annotation("a/b"), "")
			}
		})
	}
}

func TestAPatchSetsAndRemovesKeys(t *testing.T) {
	for _, c := range []struct {
		text         string
		path, remove []string
		want         string
		guards       int
	}{
		{group, []string{"spec"}, []string{"replicas"}, `{"k":"v"}`, 0},
		{cluster, []string{"spec", "workers", "0"}, []string{"old"}, `{"workers":[{"k":"v","name":"a"}]}`, 1},
		{cluster, []string{"spec", "workers", "0", "m", "t"}, nil, `{"workers":[{"m":{"t":{"k":"v"}},"name":"a","old":"x"}]}`, 1},
		{cluster, []string{"metadata"}, nil, `{"workers":[{"name":"a","old":"x"}]}`, 0},
	} {
		f := files{top: "resources: [r.yaml]", "r.yaml": c.text}
		u := rootOf(t, f, regenerate)
		target := manifest.Target{Resource: u.Resources[0], Path: c.path}
		patch := u.Root.Patch(u.Output, []splice.Edit{{Target: target, Set: splice.Strings(map[string]string{"k": "v"}), Remove: c.remove}})
		patched := rootOf(t, after(t, f, patch.Writes), input.Options{})
		expect(t, "spec", string(patched.Resources[0].Get("spec").JSON()), c.want)
		if text := string(patch.Writes.Files[0].Content); strings.Count(text, "op: test") != c.guards {
			t.Errorf("want %d tests of a name in:\n%s", c.guards, text)
		}
	}
}

func TestAPatchMatchesNothingOnceWhatItIsForIsGone(t *testing.T) {
	annotated := strings.Replace(group, "{name: w}", "{name: w, annotations: {old: x}}", 1)
	f := files{top: "resources: [w.yaml]\n", "w.yaml": annotated}
	for _, removed := range [][]string{nil, {"old"}} {
		u := rootOf(t, f, regenerate)
		annotations := manifest.Target{Resource: u.Resources[0], Path: []string{"metadata", "annotations"}}
		edit := splice.Edit{Target: annotations, Set: splice.Strings(map[string]string{"a/b": "c"}), Remove: removed}
		patched := after(t, f, u.Root.Patch(u.Output, []splice.Edit{edit}).Writes)
		for text, want := range map[string]string{
			plain: "map[]", strings.Replace(group, "name: w", "name: w2", 1): "map[]", group: "map[a/b:c]",
		} {
			built, err := byKustomize(t, patched.With(files{"w.yaml": text}), ".")
			if err != nil {
				t.Fatal(err)
			}
			expect(t, text, built[0].GetAnnotations(), want)
		}
	}
}

func TestOnlyOurOwnEntriesAndFilesAreReplaced(t *testing.T) {
	const bare = "resources: [w.yaml]\n"
	const theirs = "- path: capa-annotator.their.patch.yaml\n"
	const theirPatch = "{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: w}, spec: {replicas: 2}}"
	const old = "capa-annotator.old.patch.yaml"
	others := files{"w.yaml": group, "capa-annotator.their.patch.yaml": theirPatch, "copy.patch.yaml": merge, "capa-annotator.notes.yaml": merge}
	patched := files{top: bare + entry, ours: merge}
	crlf := files{top: bare + entry, ours: strings.ReplaceAll(merge, "\n", "\r\n")}
	for name, c := range map[string]struct {
		before files
		needs  string
		want   files
	}{
		"nothing to do":           {files{top: bare}, "", files{top: bare}},
		"after the user's":        {files{top: bare + "patches:\n" + theirs}, "w", files{top: bare + "patches:\n" + theirs + item, ours: merge}},
		"out of date":             {files{top: bare + entry, ours: mark}, "w", patched},
		"under a licence":         {files{top: bare + entry, ours: "# MIT\n\n---\n" + mark}, "w", patched.With(files{ours: "# MIT\n\n---\n" + merge})},
		"which outlives its name": {files{top: bare + "patches:\n- path: " + old + "\n", old: "# MIT\n" + merge}, "w", patched.With(files{ours: "# MIT\n" + merge})},
		"a deleted file":          {files{top: bare + entry}, "w", patched},
		"other line ends":         {crlf, "w", crlf},
		"which it keeps":          {crlf.With(files{ours: strings.ReplaceAll(mark, "\n", "\r\n")}), "w", crlf},
		"another name":            {files{top: bare + "patches:\n- path: " + old + "\n", old: merge}, "w", patched},
		"with no target":          {files{top: bare + "patches:\n- path: " + ours + "\n", ours: merge}, "w", patched},
		"before the user's":       {files{top: bare + entry + theirs, ours: merge}, "w", files{top: bare + "patches:\n" + theirs + item, ours: merge}},
		"a lost file of theirs":   {files{top: bare + "patches:\n- path: capa-annotator.ci-patch.yaml\n"}, "", files{top: bare + "patches:\n- path: capa-annotator.ci-patch.yaml\n"}},
		"a file that none lists":  {files{top: bare, old: merge}, "", files{top: bare}},
		"ours, pasted in theirs":  {files{top: bare, old: theirPatch + "\n---\n" + merge}, "", files{top: bare, old: theirPatch + "\n---\n" + merge}},
		"no longer needed":        {patched, "", files{top: bare}},
		"the user's remains":      {files{top: bare + entry + theirs, ours: merge}, "", files{top: bare + "patches:\n" + theirs}},
	} {
		t.Run(name, func(t *testing.T) {
			patch := annotate(rootOf(t, others.With(c.before), regenerate), c.needs)
			if got := after(t, others.With(c.before), patch.Writes); !maps.Equal(got, others.With(c.want)) {
				t.Errorf("got %q", got)
			}
			if (patch.Parts == nil) != (c.needs == "") || patch.Obstacle != nil {
				t.Errorf("%+v", patch)
			}
		})
	}
}

func TestAPatchIsWrittenOnlyWhereItMayBe(t *testing.T) {
	f := files{top: "resources: [w.yaml]\n", "w.yaml": group}
	u := rootOf(t, f.With(files{ours: plain}), regenerate)
	expect(t, "beside the user's file", annotate(u, "w").Writes.Files[0].Path, "capa-annotator.2.patch.yaml")
	u = rootOf(t, f, regenerate, top)
	expect(t, "a file is named", annotate(u, "w").Obstacle, "its folder is not among the paths that were named")
	u = rootOf(t, f.With(files{"target": merge}), regenerate)
	if err := os.Symlink("target", ours); err != nil {
		t.Skip(err)
	}
	expect(t, "beside a link", annotate(u, "w").Writes.Files[0].Path, "capa-annotator.2.patch.yaml")
}

func TestABasesPatchIsLeftOutOnlyIfItCouldBeWrittenAnew(t *testing.T) {
	f := base.With(files{"base/" + top: "resources: [w.yaml]\n" + entry, "base/" + ours: merge, "prod/" + top: "resources: [../base]"})
	for _, c := range []struct {
		path       string
		regenerate bool
		want       string
	}{{".", true, "[true  1]"}, {".", false, "[true w 1]"}, {"prod", true, "[false w 1]"}} {
		u := rootOf(t, f, input.Options{Regenerate: c.regenerate}, c.path)
		expect(t, c.path, []any{u.HasPatch, u.Resources[0].Annotation("a/b"), len(u.Root.Layers())}, c.want)
	}
}

func TestAnInlinePatchIsLeftOutLikeOneInAFile(t *testing.T) {
	f := files{"app/w.yaml": group, "f.yaml": fleettest.Flux("f", "app", "prune: true")}
	f = after(t, f, annotate(rootOf(t, f, regenerate), "w").Writes)
	expect(t, "kept", rootOf(t, f, input.Options{}).Resources[0].Annotation("a/b"), "w")
	u := rootOf(t, f, regenerate)
	expect(t, "left out", []any{u.HasPatch, u.Resources[0].Annotation("a/b"), u.Root.Layers()}, "[true  []]")
}

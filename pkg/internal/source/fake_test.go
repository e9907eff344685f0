package source_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/input"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

type files = fleettest.Files

// fake is a whole deployer. It builds the files of a folder that has a root.yaml, or that an App names.
// Either may have the settings includes, prefix, namespace, sets (fields of each spec) and fails.
type fake struct{ tree *source.Tree }

type fakeRoot struct {
	outline  source.Outline
	settings manifest.Field
	// found is the value in the ConfigMap that the App needs.
	found string
}

func (d fake) Roots(declaration source.Declaration) []source.Root {
	r := &fakeRoot{}
	switch app := declaration.Resource; {
	case app == nil:
		folder := source.RealPath(filepath.Dir(declaration.File))
		r.settings = d.settingsIn(folder)
		r.outline = source.Outline{Name: d.tree.RootName(folder), Place: r.settings.Place(), Folder: folder}
	case app.Kind == "App":
		r.settings = app.Get("spec")
		r.outline = source.Outline{Name: app.Name, Place: app.Root().Place()}
		if path := r.settings.Get("path"); path.Exists() {
			r.outline.Folder = source.RealPath(filepath.Join(d.tree.TopFor(app.File, path.Text()), path.Text()))
		}
		if found := declaration.Nearby("ConfigMap", app.Namespace, r.settings.Get("needs").Text()); found.Resource != nil {
			r.found = "=" + found.Get("data", "v").Text()
		}
	default:
		return nil
	}
	if r.outline.Folder != "" {
		d.gather(&r.outline, r.outline.Folder)
	}
	r.outline.HasPatch = r.settings.Get("patched").Exists()
	return []source.Root{r}
}

func (d fake) settingsIn(folder string) manifest.Field {
	file, err := d.tree.Parse(filepath.Join(folder, "root.yaml"))
	if err != nil {
		return manifest.Field{}
	}
	return file.Documents()[0]
}

func (d fake) gather(outline *source.Outline, folder string) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
	for _, path := range paths {
		if file, err := d.tree.Parse(path); err == nil && file.Resources != nil {
			outline.Files = append(outline.Files, file)
		}
	}
	for _, name := range d.settingsIn(folder).Get("includes").Texts() {
		if next := filepath.Join(folder, name); !slices.Contains(outline.Folders(), next) {
			outline.Includes = append(outline.Includes, next)
			d.gather(outline, next)
		}
	}
}

func (r *fakeRoot) Outline() source.Outline                       { return r.outline }
func (*fakeRoot) Patch(source.Output, []splice.Edit) source.Patch { return source.Patch{} }
func (*fakeRoot) Layers() []source.Root                           { return nil }

func (r *fakeRoot) Build(draft *source.Draft) source.Output {
	built := source.Output{Draft: draft}
	fails := r.settings.Get("fails").Text()
	if fails != "" && (!strings.Contains(fails, "patch") || !draft.Regenerate) {
		built.Fail(r.outline.Place, "%s", fails)
		built.FailsForGaps = strings.Contains(fails, "gaps")
		if built.FailsForGaps {
			built.Lack(source.HidesResources, source.At(r.outline.Place, "a part is remote"))
		}
		return built
	}
	built.IsBuilt = true
	for _, file := range r.outline.Files {
		for _, resource := range file.Resources {
			built.Resources = append(built.Resources, r.transform(resource))
		}
	}
	return built
}

func (r *fakeRoot) transform(resource *manifest.Resource) *manifest.Resource {
	spec := map[string]string{}
	maps.Copy(spec, resource.Get("spec").TextMap())
	maps.Copy(spec, r.settings.Get("sets").TextMap())
	metadata := map[string]string{
		"name":      r.settings.Get("prefix").Text() + resource.Name,
		"namespace": r.settings.Get("namespace").Or(resource.Get("metadata", "namespace")).Text(),
	}
	content, _ := json.Marshal(map[string]any{
		"apiVersion": "v1", "kind": resource.Kind, "metadata": metadata, "spec": spec, "data": resource.Get("data").TextMap(),
	})
	built, _ := resource.Built(content, func([]string, string) manifest.Field { return manifest.Field{} })
	return built
}

func object(kind, name, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: %s, metadata: {name: %s}, %s}\n", kind, name, rest)
}

func thing(name string) string     { return object("Thing", name, "") }
func app(name, spec string) string { return object("App", name, "spec: {"+spec+"}") }

// searchIn enters a repository, and gives a search of it by the fake deployer.
func searchIn(t *testing.T, f files, paths ...string) source.Search {
	t.Helper()
	f.Enter(t)
	if paths == nil {
		paths = []string{"."}
	}
	in := input.Load(paths, nil)
	tree := source.NewTree(paths, in.Parsed)
	s := source.Search{Tree: tree, Deployers: []source.Deployer{fake{tree: tree}}, Manifests: in.Files}
	for _, file := range in.Parsed {
		if filepath.Base(file.Name) == "root.yaml" {
			s.Declaring = append(s.Declaring, file.Name)
		}
	}
	return s
}

// describe gives each unit's name, and those of its resources in brackets.
func describe(units []*source.Unit) string {
	var words []string
	for _, u := range units {
		var names []string
		for _, r := range u.Resources {
			names = append(names, r.Name)
		}
		words = append(words, fmt.Sprint(u.Name, names))
	}
	return strings.Join(words, " ")
}

var expect = fleettest.Expect

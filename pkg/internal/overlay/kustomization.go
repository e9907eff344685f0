// Package overlay warns of kustomize patches that would change a group's node.
// Files are annotated as they stand, so a base's figures are wrong for an
// overlay that patches what they came from.
package overlay

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// IsKustomization goes by the file's name, as kustomize does.
func IsKustomization(path string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(path))
}

// Tree is the kustomizations among some files.
type Tree struct {
	files          map[string]*manifest.File
	kustomizations map[string]*kustomization
	ordered        []*kustomization
	patchFiles     map[string]bool
}

type kustomization struct {
	file *manifest.File
	dir  string
	root manifest.Field
}

// patch is one entry of a kustomization's patches.
type patch struct {
	at     manifest.Field
	target manifest.Field
	// path is a file's, or empty for inline text.
	path, inline string
}

// NewTree finds the kustomizations.
func NewTree(files []*manifest.File) *Tree {
	t := &Tree{
		files:          map[string]*manifest.File{},
		kustomizations: map[string]*kustomization{},
		patchFiles:     map[string]bool{},
	}
	for _, file := range files {
		t.files[absolute(file.Name)] = file
		if !IsKustomization(file.Name) || len(file.Documents()) == 0 {
			continue
		}
		k := &kustomization{file: file, dir: filepath.Dir(absolute(file.Name)), root: file.Documents()[0]}
		t.kustomizations[k.dir] = k
		t.ordered = append(t.ordered, k)
		for _, p := range k.patches() {
			t.patchFiles[p.path] = true
		}
	}
	return t
}

// IsPatch reports whether a kustomization uses the file as a patch.
func (t *Tree) IsPatch(file *manifest.File) bool { return t.patchFiles[absolute(file.Name)] }

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func (k *kustomization) paths(keys ...string) []string {
	var paths []string
	for _, key := range keys {
		for _, path := range k.root.Get(key).Texts() {
			paths = append(paths, filepath.Join(k.dir, path))
		}
	}
	return paths
}

func (k *kustomization) patches() []patch {
	var patches []patch
	for _, key := range []string{"patchesStrategicMerge", "patches", "patchesJson6902"} {
		for _, entry := range k.root.Get(key).Items() {
			p := patch{at: entry, target: entry.Get("target"), inline: entry.Get("patch").Text()}
			if strings.ContainsAny(entry.Text(), "\n{") {
				p.inline = entry.Text()
			} else if path := entry.Get("path").Or(entry).Text(); path != "" {
				p.path = filepath.Join(k.dir, path)
			}
			patches = append(patches, p)
		}
	}
	return patches
}

// member is a resource that a kustomization builds.
type member struct {
	resource *manifest.Resource
	// names has every name that it had on the way, any of which a patch may use.
	names []string
	// moved says that a kustomization set its namespace.
	moved bool
}

// build gives the resources of a kustomization, and the patches that it and its
// components apply to them. seen breaks cycles.
func (t *Tree) build(k *kustomization, seen map[*kustomization]bool) (members []member, patches []patch) {
	if seen[k] {
		return nil, nil
	}
	seen[k] = true
	for _, path := range k.paths("resources", "bases") {
		if base := t.kustomizations[path]; base != nil {
			built, _ := t.build(base, seen)
			members = append(members, base.renamed(built)...)
		} else if file := t.files[path]; file != nil {
			for _, r := range file.Resources {
				members = append(members, member{resource: r, names: []string{r.Name}})
			}
		}
	}
	for _, path := range k.paths("components") {
		if component := t.kustomizations[path]; component != nil {
			built, applied := t.build(component, seen)
			members = append(members, built...)
			patches = append(patches, applied...)
		}
	}
	return members, append(patches, k.patches()...)
}

func (k *kustomization) renamed(members []member) []member {
	for i, m := range members {
		members[i].names = append(
			members[i].names,
			k.root.Get("namePrefix").Text()+m.names[len(m.names)-1]+k.root.Get("nameSuffix").Text(),
		)
		members[i].moved = m.moved || k.root.Get("namespace").Exists()
	}
	return members
}

// Package kustomize builds kustomizations, offline, and words edits as patches. It is the deployer of
// a kustomization that nothing else names, and other deployers build with its [Stack].
package kustomize

import (
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// Builder builds the kustomizations of one repository, and reads each of them once.
type Builder struct {
	Tree   *source.Tree
	Charts chart.Renderer

	layers parallel.Memo[string, *Layer]
	roots  parallel.Memo[string, *root]
	signs  parallel.Memo[*manifest.File, signs]
	traced parallel.Memo[tracedFile, []byte]
}

// Roots takes a kustomization's file, unless it is a component's.
func (b *Builder) Roots(d source.Declaration) []source.Root {
	if !IsKustomization(d.File) {
		return nil
	}
	if r := b.rootIn(b.Tree.Real(filepath.Dir(d.File))); r != nil {
		return []source.Root{r}
	}
	return nil
}

// rootIn gives nil for a folder that cannot be built alone.
func (b *Builder) rootIn(folder string) *root {
	return b.roots.Get(folder, func(string) *root {
		top := b.layerIn(folder)
		if top == nil || top.spec.Kind == types.ComponentKind {
			return nil
		}
		stack := b.newStack(top, top.place())
		stack.Gather()
		return &root{Stack: stack}
	})
}

// root is a kustomization that is built as it is. Its patch is in files beside it.
type root struct{ *Stack }

func (r *root) Outline() source.Outline {
	outline := r.Stack.Outline()
	outline.Name = r.builder.Tree.RootName(r.top.folder)
	outline.Host = r.top.path
	return outline
}

func (r *root) Patch(built source.Output, edits []splice.Edit) source.Patch {
	return r.PatchIn(r.top.store, built, edits)
}

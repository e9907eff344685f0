package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Host gives the writes after which a root has these parts and no other, and any obstacle to them.
type Host func([]source.Part) source.Patch

// PatchIn turns edits of a build's resources into a patch that a host keeps.
func (s *Stack) PatchIn(host Host, built source.Output, edits []splice.Edit) source.Patch {
	parts := slices.Concat(s.partsFor(built.Resources, edits), s.unseenParts(built))
	patch := host(parts)
	patch.Parts = parts
	for _, edit := range patch.Writes.Edits {
		patch.Obstacle = cmp.Or(s.builder.Tree.Protection(edit.Resource.Source), patch.Obstacle)
	}
	return patch
}

// mostForMerge is the size of build up to which a merge is used, since it reads best.
// For each merge with a target, kustomize compares every resource with every other.
const mostForMerge = 100

func (s *Stack) partsFor(resources []*manifest.Resource, edits []splice.Edit) (parts []source.Part) {
	editsOf := map[*manifest.Resource][]splice.Edit{}
	for _, edit := range edits {
		editsOf[edit.Resource] = append(editsOf[edit.Resource], edit)
	}
	claims := s.claims(resources)
	for _, resource := range resources {
		at := s.stages[resource]
		var merged, operated []splice.Edit
		for _, edit := range editsOf[resource] {
			if needsOperations(edit, at) || len(resources) > mostForMerge && isOfAnnotations(edit) {
				operated = append(operated, edit)
			} else {
				merged = append(merged, edit)
			}
		}
		// A JSON patch adds to a resource's history, which its target may rest on, so it comes last.
		if merged != nil {
			parts = append(parts, source.Part{Text: mergePatch(resource, at, merged), Target: at.selector(resource, claims)})
		}
		if operated != nil {
			parts = append(parts, source.Part{Text: jsonPatch(resource, at, operated), Target: at.selector(resource, claims)})
		}
	}
	return parts
}

// needsOperations reports whether a merge will not do. It would replace a list of workers whole, turn an
// annotation that it removes into "null", and hold a variable that an outer build could fill in too early.
func needsOperations(edit splice.Edit, at stage) bool {
	return edit.Resource.Kind == "Cluster" || isOfAnnotations(edit) && (edit.Remove != nil || at.hasVariable())
}

func isOfAnnotations(edit splice.Edit) bool {
	return slices.Equal(edit.Path, []string{"metadata", "annotations"})
}

func (s stage) hasVariable() bool { return strings.Contains(s.Name+s.Namespace, "$") }

// Entries gives parts as the items of a list of inline patches.
func Entries(parts []source.Part) (entries []syntax.Node) {
	for _, part := range parts {
		entries = append(entries, entryOf("patch", part.Text, part.Target))
	}
	return entries
}

func entryOf(key, value string, t source.Selector) syntax.Node {
	entry := syntax.NewStringMap(key, value)
	pairs := []string{"group", t.Group, "kind", t.Kind, "name", t.Name, "namespace", t.Namespace}
	pairs = append(pairs, "annotationSelector", t.AnnotationSelector)
	entry.Put("target", syntax.NewStringMap(pairs...))
	return entry
}

// Inline gives parts as kustomize takes them.
func Inline(parts []source.Part) (patches []types.Patch) {
	for _, part := range parts {
		t := part.Target
		id := resid.ResId{Gvk: resid.Gvk{Group: t.Group, Kind: t.Kind}, Name: t.Name, Namespace: t.Namespace}
		target := &types.Selector{ResId: id, AnnotationSelector: t.AnnotationSelector}
		patches = append(patches, types.Patch{Patch: part.Text, Target: target})
	}
	return patches
}

// SelectorOf keeps what a generated patch's target may have.
func SelectorOf(t *types.Selector) source.Selector {
	return source.Selector{Group: t.Group, Kind: t.Kind, Name: t.Name, Namespace: t.Namespace, AnnotationSelector: t.AnnotationSelector}
}

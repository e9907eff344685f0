package helm

import (
	"slices"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// store keeps the parts in a post-renderer of their own, which is the last.
// From one that also holds something of the user's, it takes only our patches.
func (r *release) store(parts []source.Part) source.Patch {
	const key = "postRenderers"
	var wanted []syntax.Node
	if parts != nil {
		patches := syntax.Node{Kind: syntax.Sequence, Kids: kustomize.Entries(parts)}
		wanted = append(wanted, under("kustomize", under("patches", patches)))
	}
	spec := r.WrittenSpec()
	writes := kustomize.ListPatch(spec, key, isAllOurs, wanted)
	for i, renderer := range spec.Field().Get(key).Items() {
		if !isAllOurs(renderer) {
			holder := spec.Below(key, strconv.Itoa(i), "kustomize")
			writes.Add(kustomize.ListPatch(holder, "patches", source.IsGeneratedInline, nil))
		}
	}
	return r.Guarded(writes)
}

func isAllOurs(renderer manifest.Field) bool {
	patches := renderer.Get("kustomize", "patches").Items()
	isTheirs := func(item manifest.Field) bool { return !source.IsGeneratedInline(item) }
	hasOnlyPatches := renderer.Len() == 1 && renderer.Get("kustomize").Len() == 1
	return hasOnlyPatches && len(patches) > 0 && !slices.ContainsFunc(patches, isTheirs)
}

func under(key string, value syntax.Node) syntax.Node {
	n := syntax.NewStringMap()
	n.Put(key, value)
	return n
}

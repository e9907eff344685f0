package flux

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Origin is where an object takes its files from. It has an artifact if that is this tree, and else an objection.
type Origin struct {
	*Artifact
	source.Ownership
	at manifest.Field
}

// OriginOf judges the source that a sourceRef names, of which the object wants a path.
func (o *Object) OriginOf(sourceRef manifest.Field, path string) Origin {
	ownership := o.Judge(func(e source.Evidence) source.Ownership {
		return ownershipOf(e, sourceRef, sourceRef.Resource().Namespace)
	})
	return Origin{Artifact: o.artifactOf(ownership.Source, path), Ownership: ownership, at: sourceRef}
}

// Gap is for an origin that is not ours. showsGroups says that the path, if it did mean this tree, could hold a node group.
func (origin Origin) Gap(showsGroups func() bool) source.Gap {
	problem := source.Shared(origin.at.Place(), "%s", origin.Objection)
	return source.Gap{Problem: problem, MayHoldGroups: origin.IsUnknown && showsGroups()}
}

// Missing is the gap of a path that the tree lacks. Unless another repository supplies it, Flux deploys nothing.
func (origin Origin) Missing(path string, absent source.Problem) source.Gap {
	if borrowed := origin.Borrows(path); borrowed != nil {
		return source.Gap{Problem: *borrowed}
	}
	return source.Gap{Problem: absent, Effect: source.ChangesNodes}
}

// Unbuilt gives a root that only says why it is not built. Its patches and values may show that a node group is at stake.
func (o *Object) Unbuilt(gap source.Gap, covers ...string) source.Root {
	gap.MayHoldGroups = gap.MayHoldGroups || o.PatchesShowGroups()
	if source.HoldsGenerated(o.Spec()) {
		gap = gap.WithStalePatch()
	}
	outline := o.Outline()
	outline.Covers = covers
	return source.Unseen(outline, source.Faults{Gaps: []source.Gap{gap}})
}

// PatchesShowGroups reports whether the object's own patches or values show signs of a node group.
func (o *Object) PatchesShowGroups() bool {
	showsGroups := func(key string) bool { return source.PatchShowsGroups(o.Spec().Get(key).JSON()) }
	lists := []string{"patches", "patchesStrategicMerge", "patchesJson6902", "postRenderers"}
	return slices.ContainsFunc(lists, showsGroups) || source.ValuesShowGroups(o.Spec().Get("values").JSON())
}

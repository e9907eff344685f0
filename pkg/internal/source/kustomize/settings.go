package kustomize

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// A deployer puts its own settings into a layer with these.

// Names are the settings that rename a build's resources. An empty one changes nothing.
type Names struct{ Namespace, Prefix, Suffix string }

// Rename replaces the kustomization's own settings.
func (l *Layer) Rename(names Names) {
	l.spec.Namespace = cmp.Or(names.Namespace, l.spec.Namespace)
	l.spec.NamePrefix = cmp.Or(names.Prefix, l.spec.NamePrefix)
	l.spec.NameSuffix = cmp.Or(names.Suffix, l.spec.NameSuffix)
}

// AddResources takes paths from the layer's folder.
func (l *Layer) AddResources(entries []string) {
	l.spec.Resources = slices.Concat(l.spec.Resources, l.localEntries(entries, &l.includes, source.HidesResources))
}

// AddComponents takes paths from the layer's folder.
func (l *Layer) AddComponents(entries []string) {
	l.spec.Components = slices.Concat(l.spec.Components, l.localComponents(entries))
}

// AddPatches takes entries that have a patch and maybe a target. isWritable says that ours could be written anew.
func (l *Layer) AddPatches(entries []manifest.Field, isWritable bool) error {
	for _, entry := range entries {
		var given types.Patch
		if err := entry.Decode(&given); err != nil {
			return errorAt(entry, err)
		}
		l.AddPatch(types.Patch{Patch: given.Patch, Target: given.Target}, entry, isWritable)
	}
	return nil
}

// AddPatch takes a patch, and the entry that has its text or its path.
func (l *Layer) AddPatch(patch types.Patch, entry manifest.Field, isWritable bool) {
	isOurs := source.IsGeneratedText(patch.Patch)
	l.added = append(l.added, appliedPatch{Patch: patch, regenerable: isOurs && isWritable})
	if !isOurs {
		l.patches = append(l.patches, entry)
	}
}

// AddOlderPatches takes a deployer's lists of patches that are not text: whole resources, and operations with a target.
func (l *Layer) AddOlderPatches(merges, operations []manifest.Field) error {
	for _, merge := range merges {
		l.spec.PatchesStrategicMerge = append(slices.Clip(l.spec.PatchesStrategicMerge), types.PatchStrategicMerge(merge.JSON())) //nolint:staticcheck // as Flux does
	}
	for _, entry := range operations {
		patch := types.Patch{Patch: string(entry.Get("patch").JSON())}
		if err := entry.Get("target").Decode(&patch.Target); err != nil {
			return errorAt(entry, err)
		}
		l.spec.PatchesJson6902 = append(slices.Clip(l.spec.PatchesJson6902), patch) //nolint:staticcheck // as Flux does
	}
	l.older = slices.Concat(l.older, merges, operations)
	l.AddValues(l.older...)
	return nil
}

func errorAt(field manifest.Field, err error) error {
	at := field.Place()
	return &manifest.Error{File: at.Resource.File, Line: at.Line, Err: err}
}

// Edit changes settings that name no file. Other builds share the kustomization's maps and lists, so edit must replace those.
func (l *Layer) Edit(edit func(*types.Kustomization)) { edit(&l.spec) }

// HasComponent takes a path from the layer's folder, as it is written.
func (l *Layer) HasComponent(entry string) bool {
	return slices.Contains(l.spec.Components, "./"+entry)
}

// AddValues names fields that the build's values may come from, so that findings can land there.
func (l *Layer) AddValues(fields ...manifest.Field) { l.values = append(l.values, fields...) }

package argo

import (
	"cmp"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// kustomization is a source that kustomize builds. Argo CD puts its settings into the folder's own file.
type kustomization struct {
	*kustomize.Stack
	origin *origin
	// list keeps its patch. unused is the Application's own, if an override file replaces that.
	list, unused *patchList
}

func (o *origin) kustomization() source.Root {
	if kustomize.FileIn(o.tree(), o.folder) == "" {
		return o.lacking("kustomization", "kustomize or plugin")
	}
	k := &kustomization{origin: o, list: o.patchListIn(o.holderOf(kustomizeType, "patches"))}
	if own := o.ownHolderOf(kustomizeType, "patches"); own.Resource != k.list.source.Resource {
		k.unused = o.patchListIn(own)
	}
	var top *kustomize.Layer
	k.Stack, top = o.Builder.StackOn(o.folder, o.resource.Root())
	settings := o.settings.get(kustomizeType)
	top.Rename(kustomize.Names{
		Namespace: settings.get("namespace").text(),
		Prefix:    settings.get("namePrefix").text(),
		Suffix:    settings.get("nameSuffix").text(),
	})
	top.Edit(func(spec *types.Kustomization) { o.editSettings(spec, settings) })
	k.addPatches(top, settings.get("patches"))
	o.checkInheritance(settings.get("patches"))
	top.AddComponents(slices.DeleteFunc(o.components(settings), top.HasComponent))
	k.Retrace = o.retrace
	k.Include(o.Faults)
	k.Gather()
	k.checkCharts(settings)
	return k
}

func (k *kustomization) addPatches(top *kustomize.Layer, patches setting) {
	o := k.origin
	marked := ""
	for _, item := range patches.items() {
		var patch types.Patch
		var entry manifest.Field
		for _, layer := range item {
			if layer.Decode(&patch) != nil {
				o.Fail(layer.Place(), "this patch has a field of the wrong type")
			}
			if !entry.Exists() || layer.Get("patch").Or(layer.Get("path")).Exists() {
				entry = layer
			}
		}
		if isUnmarking(patch.Patch) && o.template != nil && k.unused == nil {
			for _, selected := range kustomize.Inline(o.template.selectedBy(o.steps, marked)) {
				top.AddPatch(selected, entry, k.list.obstacle == nil)
			}
		}
		marked = cmp.Or(markIn(patch.Patch), marked)
		top.AddPatch(patch, entry, k.list.obstacle == nil)
	}
}

// components expands a pattern, and names each once, as kustomize's command to add one does.
func (o *origin) components(settings setting) (components []string) {
	for _, entry := range settings.get("components").field().Texts() {
		path := filepath.Join(o.folder, entry)
		if settings.get("ignoreMissingComponents").isOn() && !o.tree().Has(path) {
			continue
		}
		names := []string{entry}
		if found, _ := filepath.Glob(path); found != nil && !o.tree().Has(path) {
			names = nil
			for _, match := range found {
				names = append(names, filepath.Join(source.Steps(o.folder, match)...))
			}
		}
		components = append(components, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(components, name) })...)
	}
	return components
}

// checkCharts is for the settings that would go to Helm, by way of the kustomization's own charts.
func (k *kustomization) checkCharts(settings setting) {
	given := settings.get("kubeVersion").field().Or(settings.get("apiVersions").field())
	if given.Exists() && k.Stack.Outline().Covers != nil {
		const unapplied = "this is not passed on to the kustomization's helmCharts, and may change a node; give it there"
		k.Lack(source.ChangesNodes, source.Shared(given.Place(), unapplied))
	}
}

func (k *kustomization) Outline() source.Outline {
	outline := k.Stack.Outline()
	outline.Shares = k.shares(k.list.partsOf(k.origin.resource.Name), k.unused.partsOf(k.origin.resource.Name))
	return outline
}

func (k *kustomization) shares(own, unused []source.Part) []source.Share {
	name := k.origin.resource.Name
	shares := []source.Share{patchShare{list: k.list, application: name, parts: own}}
	if k.unused != nil {
		shares = append(shares, patchShare{list: k.unused, application: name, parts: unused})
	}
	return shares
}

func (k *kustomization) Build(draft *source.Draft) source.Output {
	built := k.Stack.Build(draft)
	built.Reads = append(built.Reads, k.origin.reads...)
	return built
}

func (k *kustomization) Patch(built source.Output, edits []splice.Edit) source.Patch {
	return k.PatchIn(k.store, built, edits)
}

func (k *kustomization) store(parts []source.Part) source.Patch {
	parts = unselected(parts)
	if obstacle := k.list.obstacleTo(k.origin, parts); obstacle != nil && parts != nil {
		return source.Patch{Obstacle: obstacle}
	}
	return source.Patch{Shares: k.shares(parts, nil)}
}

package argo

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Argo CD decodes an override file's patches over those that they replace. So each keeps what it leaves out from the one in its position.

// targetKeys are those that a generated patch may set, and otherTargetKeys the rest.
var (
	targetKeys      = []string{"group", "kind", "name", "namespace", "annotationSelector"}
	otherTargetKeys = []string{"version", "labelSelector"}
)

const spellOut = `give its target a group, kind, name, namespace and annotationSelector, "" for any`

// checkInheritance finds a patch of the user's that takes a part of its target from one of ours, or would if a template had more.
func (o *origin) checkInheritance(patches setting) {
	if len(o.settings[1:].get(kustomizeType, "patches")) == 0 {
		return
	}
	own := o.field.Get(kustomizeType, "patches").Items()
	users := len(slices.DeleteFunc(slices.Clone(own), source.IsGeneratedInline))
	for i, item := range patches.items() {
		entry := item.field()
		leavesOut := func(key string) bool { return !entry.Get("target", key).Exists() }
		if source.IsGeneratedInline(entry) || !slices.ContainsFunc(targetKeys, leavesOut) && entry.Get("patch").Exists() {
			continue
		}
		isOverOurs := slices.ContainsFunc(item, source.IsGeneratedInline)
		if o.template != nil && i >= users {
			o.template.set.heir = entry
			isOverOurs = isOverOurs || i < len(own)+o.template.selectedCount[manifest.Pointer(o.steps...)]
		}
		if isOverOurs {
			const inherits = "Argo CD completes this patch from a generated one that it replaces; %s"
			o.Lack(source.ChangesNodes, source.At(entry.Place(), inherits, spellOut))
		}
	}
}

// inheritingNothing spells out each field of a generated entry.
func inheritingNothing(entry syntax.Node) syntax.Node {
	target := entry.Get("target")
	for _, key := range slices.Concat(targetKeys, otherTargetKeys) {
		if target.Get(key) == nil {
			target.Put(key, syntax.NewString(""))
		}
	}
	entry.Put("path", syntax.NewString(""))
	return entry
}

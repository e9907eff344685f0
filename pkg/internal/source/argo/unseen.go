package argo

import (
	"cmp"
	"errors"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// The parts that are not built.

// foreign is for a source that is not this tree. If it may be this repository, the tree shows whether a node group is at stake.
func (o *origin) foreign(ownership source.Ownership, isThisRepository bool) source.Root {
	gap := source.Gap{Problem: source.Shared(o.field.Get("repoURL").Place(), "%s", ownership.Objection)}
	var here source.Outline
	if isThisRepository && o.folder != "" {
		here = o.local().Outline()
		gap.MayHoldGroups = ownership.IsUnknown && here.MentionsGroups
	} else {
		here.Values = slices.DeleteFunc(o.valueFiles(), func(path string) bool { return !o.tree().Has(path) })
	}
	return o.unbuilt(gap, here)
}

// unbuilt says only why. Its own patches and values may show that a node group is at stake.
func (o *origin) unbuilt(gap source.Gap, here source.Outline) source.Root {
	gap.MayHoldGroups = gap.MayHoldGroups || o.showsGroups()
	if o.template == nil && source.HoldsGenerated(o.field) {
		gap = gap.WithStalePatch()
	}
	faults := source.Faults{Gaps: []source.Gap{gap}}
	return source.Unseen(source.Outline{Values: here.Values, Covers: here.Covers, Foreseen: faults}, faults)
}

// ownPlugin is the name of the one in our manual, which pipes a kustomize build through the function.
const ownPlugin = "capa-annotator"

func (o *origin) plugin() source.Root {
	block := o.settings.get(pluginType)
	name := block.get("name").text()
	if name == ownPlugin {
		return piped{o.kustomization()}
	}
	gap := source.Gap{Problem: source.Shared(block.field().Place(), "the plugin %s is not run", cmp.Or(name, "that Argo CD discovers"))}
	gap.Effect = source.ChangesNodes
	var inputs source.Root
	switch o.discoveredType() {
	case kustomizeType:
		inputs = o.kustomization()
	case helmType:
		inputs = o.release()
	default:
		inputs = o.wholeFolder()
	}
	return newOpaque([]source.Root{inputs}, gap)
}

// piped is a kustomization whose output the function annotates.
type piped struct{ source.Root }

func (p piped) Build(draft *source.Draft) source.Output {
	built := p.Root.Build(draft)
	built.AnnotatesItself, built.PatchesAfterFunction = true, false
	return built
}

func (p piped) Patch(_ source.Output, edits []splice.Edit) source.Patch {
	patch := refusing(edits, errors.New("the plugin sees one source, and the group refers to another; put both in one"))
	patch.Shares = p.Outline().Shares
	return patch
}

// opaque stands for what something that we cannot run makes of some parts. It hides none of their folders, which are judged
// by themselves. But it reads their files, so that it takes over no figure of ours if it may change a node.
type opaque struct {
	outline source.Outline
	output  source.Output
	layers  []source.Root
}

func newOpaque(parts []source.Root, gap source.Gap) *opaque {
	all := outlineOf(parts)
	gap.MayHoldGroups = gap.MayHoldGroups || all.MentionsGroups
	if !gap.MayHoldGroups {
		gap.Effect = source.HidesOthers
	}
	o := &opaque{outline: source.Outline{MentionsGroups: gap.MayHoldGroups, Shares: all.Shares, Values: all.Values, Covers: all.Covers}}
	o.output.Add(gap)
	if gap.Effect == source.ChangesNodes {
		o.layers = layersOf(parts)
		for _, file := range all.Files {
			o.output.Reads = append(o.output.Reads, file.Path)
		}
	}
	return o
}

func (o *opaque) Outline() source.Outline { return o.outline }
func (o *opaque) Layers() []source.Root   { return o.layers }

func (o *opaque) Build(draft *source.Draft) source.Output {
	built := o.output
	built.Draft = draft
	return built
}

func (*opaque) Patch(source.Output, []splice.Edit) source.Patch { return source.Patch{} }

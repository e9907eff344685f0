package argo

import (
	"cmp"
	"errors"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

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
	inputs := o.discovered()
	made := newOpaque([]source.Root{inputs}, gap)
	made.outline.Alters = inputs.Outline().Files
	return made
}

// discovered gives what the folder holds, whatever type the source names.
func (o *origin) discovered() source.Root {
	switch o.discoveredType() {
	case kustomizeType:
		return o.kustomization()
	case helmType:
		return o.release()
	}
	return o.wholeFolder()
}

// piped is a kustomization whose output the function annotates.
type piped struct{ source.Root }

func (p piped) Build(draft *source.Draft) source.Output {
	built := p.Root.Build(draft)
	built.AnnotatesItself, built.PatchesAfterFunction = true, false
	return built
}

var errUnseenByPlugin = errors.New("the plugin sees one source, and the group refers to another; put both in one")

func (p piped) Patch(_ source.Output, edits []splice.Edit) source.Patch {
	patch := source.Patch{Shares: p.Outline().Shares}
	for _, e := range edits {
		patch.Refusals = append(patch.Refusals, source.Refusal{Edit: e, Why: errUnseenByPlugin})
	}
	return patch
}

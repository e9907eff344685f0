package argo

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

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
		for _, part := range parts {
			if inner, isOpaque := part.(*opaque); isOpaque {
				o.output.Reads = append(o.output.Reads, inner.output.Reads...)
			}
		}
	}
	return o
}

func (o *opaque) Outline() source.Outline { return o.outline }

func (o *opaque) Layers() []source.Root { return o.layers }

func (o *opaque) Build(draft *source.Draft) source.Output {
	built := o.output
	built.Draft = draft
	return built
}

func (*opaque) Patch(source.Output, []splice.Edit) source.Patch { return source.Patch{} }

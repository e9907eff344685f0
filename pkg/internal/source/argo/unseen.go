package argo

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// The parts that are not built.

// foreign is for a source that is not this tree. If it may be this repository, the tree shows whether a node group is at stake.
// The files of a pinned folder are judged by themselves, but a chart's groups are not.
func (o *origin) foreign(ownership source.Ownership, isThisRepository bool) source.Root {
	gap := source.Gap{Problem: source.Shared(o.field.Get("repoURL").Place(), "%s", ownership.Objection)}
	var here source.Outline
	o.isElsewhere = !isThisRepository
	if isThisRepository && o.folder != "" {
		here = o.local().Outline()
		gap.MayHoldGroups = here.MentionsGroups && (ownership.IsUnknown || here.Covers != nil)
	}
	if !ownership.IsUnknown {
		here.Guesses = nil
	}
	return o.unbuilt(gap, here)
}

// unbuilt says only why. Its own patches and values may show that a node group is at stake.
func (o *origin) unbuilt(gap source.Gap, here source.Outline) source.Root {
	files := o.valueFiles()
	values := o.settings.get(helmType, "valuesObject")
	text, _ := o.settings.get(helmType, "values").field().Embedded() // what does not parse shows nothing
	values = append(values, text...)
	for _, path := range files {
		if file, err := o.tree().Parse(path); err == nil {
			values = append(values, file.Documents()...)
		}
	}
	gap.MayHoldGroups = gap.MayHoldGroups || o.showsGroups() || slices.ContainsFunc(values, describesPools) || o.setsTypeOfPool()
	if o.Record.isAmong(values) || o.holdsPatch() {
		gap = gap.WithStalePatch()
	}
	faults := source.Faults{Gaps: []source.Gap{gap}}
	outline := source.Outline{Values: slices.Concat(files, here.Values), Covers: here.Covers, Guesses: here.Guesses, Foreseen: faults}
	return source.Unseen(outline, faults)
}

func (o *origin) holdsPatch() bool {
	if o.template != nil {
		return o.template.selectedBy(o.steps, o.resource.Name) != nil
	}
	return source.HoldsGenerated(o.field)
}

// lacking is for a source whose folder lacks the file that its type needs. A guess at such a folder was wrong.
func (o *origin) lacking(file, block string) source.Root {
	o.Fail(o.field.Get("path").Place(), "its path has no %s; add one, or remove the source's %s", file, block)
	showsGroups := o.row.unknown == nil && (o.showsGroups() || o.wholeFolder().outline.MentionsGroups)
	return source.Unseen(source.Outline{MentionsGroups: showsGroups}, o.Faults)
}

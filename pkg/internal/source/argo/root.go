package argo

import (
	"cmp"
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// root is an Application. Its parts give one set of resources.
type root struct {
	*application
	parts []source.Root
	// faults are those of no one part.
	faults source.Faults
	// builds has the parts' outputs behind each of its own.
	builds map[*source.Draft][]source.Output
}

func (r *root) Outline() source.Outline {
	outline := outlineOf(r.parts)
	outline.Name = r.resource.String()
	outline.Place = r.resource.Root().Place()
	outline.Destination = r.destination()
	outline.Handling = r.handlingOf
	outline.Foreseen.Include(r.faults)
	return outline
}

// outlineOf takes the first folder for the one that is built, and any other for one that it draws on.
func outlineOf(parts []source.Root) source.Outline {
	all := source.Outline{IsIdle: true}
	for _, part := range parts {
		own := part.Outline()
		if all.Folder == "" {
			all.Folder, all.Includes, all.Gathers = own.Folder, own.Includes, own.Gathers
		} else {
			all.Includes = slices.Concat(all.Includes, own.Folders())
		}
		all.Files = append(all.Files, own.Files...)
		all.Alters = append(all.Alters, own.Alters...)
		all.Strays = append(all.Strays, own.Strays...)
		all.Shares = append(all.Shares, own.Shares...)
		all.Values = append(all.Values, own.Values...)
		all.Makes = append(all.Makes, own.Makes...)
		all.Generates = append(all.Generates, own.Generates...)
		all.Guesses = append(all.Guesses, own.Guesses...)
		all.Covers = append(all.Covers, own.Covers...)
		all.Foreseen.Include(own.Foreseen)
		all.HasPatch = all.HasPatch || own.HasPatch
		all.MentionsGroups = all.MentionsGroups || own.MentionsGroups
		all.MakesAny = all.MakesAny || own.MakesAny
		all.PatchesValues = all.PatchesValues || own.PatchesValues
		all.RunsHelm = all.RunsHelm || own.RunsHelm
		all.IsIdle = all.IsIdle && own.IsIdle
	}
	return all
}

func (r *root) Build(draft *source.Draft) source.Output {
	all := source.Output{Draft: draft, Faults: r.faults, Reads: slices.Clone(r.row.files), PatchTexts: map[string]string{}}
	all.AnnotatesItself = len(r.parts) > 0
	var outputs []source.Output
	for _, part := range r.parts {
		built := part.Build(draft)
		if len(r.parts) > 1 && built.Gaps != nil && part.Outline().IsIdle {
			built.Gaps = harmless(built.Gaps)
		}
		outputs = append(outputs, built)
		include(&all, built)
	}
	r.builds[draft] = outputs
	if all.Failure != nil {
		all.IsBuilt, all.Resources = false, nil
	}
	for _, resource := range all.Resources {
		resource.DefaultTo(r.namespace())
	}
	all.Resources = lastOfEach(all.Resources)
	r.checkIgnoredDifferences(&all)
	return all
}

// harmless is for the gaps of a source that shows nothing of use, since they cannot reach the nodes of another.
func harmless(gaps []source.Gap) []source.Gap {
	gaps = slices.Clone(gaps)
	for i := range gaps {
		if gaps[i].Effect == source.ChangesNodes {
			gaps[i].Effect = source.HidesOthers
		}
	}
	return gaps
}

func include(all *source.Output, part source.Output) {
	if all.Failure == nil {
		all.FailsForGaps = part.FailsForGaps
	}
	all.Include(part.Faults)
	all.IsBuilt = all.IsBuilt || part.IsBuilt
	all.Resources = append(all.Resources, part.Resources...)
	all.Reads = append(all.Reads, part.Reads...)
	maps.Copy(all.PatchTexts, part.PatchTexts)
	all.Function = all.Function.Or(part.Function)
	all.AnnotatesItself = all.AnnotatesItself && part.AnnotatesItself
	all.PatchesAfterFunction = all.PatchesAfterFunction || part.PatchesAfterFunction
}

// lastOfEach drops a resource that a later one of the same name replaces.
func lastOfEach(resources []*manifest.Resource) []*manifest.Resource {
	type key struct{ group, kind, namespace, name string }
	keyOf := func(r *manifest.Resource) key { return key{r.Group, r.Kind, r.Namespace, r.Name} }
	last := map[key]*manifest.Resource{}
	for _, r := range resources {
		last[keyOf(r)] = r
	}
	return slices.DeleteFunc(resources, func(r *manifest.Resource) bool { return r.Name != "" && last[keyOf(r)] != r })
}

// Patch gives each part the edits of its own resources.
func (r *root) Patch(built source.Output, edits []splice.Edit) (all source.Patch) {
	for i, own := range r.builds[built.Draft] {
		isOthers := func(e splice.Edit) bool { return !slices.Contains(own.Resources, e.Resource) }
		if !own.IsBuilt {
			all.Shares = append(all.Shares, r.parts[i].Outline().Shares...)
			continue
		}
		patch := r.parts[i].Patch(own, slices.DeleteFunc(slices.Clone(edits), isOthers))
		all.Shares = append(all.Shares, patch.Shares...)
		all.Refusals = append(all.Refusals, patch.Refusals...)
		all.Obstacle = cmp.Or(all.Obstacle, patch.Obstacle)
		all.IfUndone = cmp.Or(all.IfUndone, patch.IfUndone)
		all.IfShared = cmp.Or(all.IfShared, patch.IfShared)
		all.Title = cmp.Or(all.Title, patch.Title)
		all.Writes.Add(patch.Writes)
	}
	return all
}

func (r *root) Layers() []source.Root { return layersOf(r.parts) }

func layersOf(parts []source.Root) (layers []source.Root) {
	for _, part := range parts {
		for _, layer := range part.Layers() {
			if !slices.Contains(layers, layer) {
				layers = append(layers, layer)
			}
		}
	}
	return layers
}

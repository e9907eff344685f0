package overlay

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Findings applies each patch in turn, and reports those after which a group
// would get other annotations. order gives a file's place in the input.
func (t *Tree) Findings(settings *config.Settings, order map[*manifest.File]int) []finding.Finding {
	var findings []finding.Finding
	for _, k := range t.ordered {
		members, patches := t.build(k, map[*kustomization]bool{})
		var before []derived
		for _, p := range patches {
			patched := t.apply(p, members)
			if patched == nil {
				continue
			}
			if before == nil {
				before = derive(members, settings)
			}
			after := derive(patched, settings)
			place := p.at.Place()
			place.Resource = &finding.Resource{File: place.Resource.File, Order: order[k.file]}
			for _, old := range before {
				if changes := old.changesIn(after); changes != nil {
					findings = append(findings, finding.OverlayChanges.At(
						place,
						"this patch changes %s of %s, so the file's annotations are wrong for this overlay; run the function in its transformers",
						text.Some(changes, 3),
						old.title,
					))
				}
			}
			members = patched
			before = after
		}
	}
	return findings
}

// derived is the entries that describe one group's node.
type derived struct {
	order   int
	title   string
	entries []annotation.Entry
}

func derive(members []member, settings *config.Settings) []derived {
	resources := make([]*manifest.Resource, len(members))
	for i, m := range members {
		resources[i] = m.resource
	}
	all := []derived{}
	for _, g := range pipeline.Run(resources, settings, pipeline.Inspect).Fleet.Groups {
		d := derived{order: g.Declared.Place.Resource.Order, title: g.Declared.Title()}
		if g.Node != nil && g.Declared.TakesAnnotations() && !annotation.Skipped(g.Declared) {
			d.entries = annotation.Derive(g.Declared, g.Node, settings.Annotation)
		}
		all = append(all, d)
	}
	return all
}

// changesIn names the annotations that differ, for a group that had any.
func (d derived) changesIn(after []derived) []string {
	i := slices.IndexFunc(after, func(other derived) bool { return other.order == d.order && other.title == d.title })
	if i < 0 || d.entries == nil {
		return nil
	}
	return annotation.Differing(d.entries, after[i].entries)
}

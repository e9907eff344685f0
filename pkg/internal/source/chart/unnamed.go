package chart

import (
	"path/filepath"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// Roots gives a chart that may hold node groups as a root that cannot be seen. The search drops it if another root names it.
func (r Renderer) Roots(d source.Declaration) []source.Root {
	if filepath.Base(d.File) != Metadata {
		return nil
	}
	c := r.Load(source.RealPath(filepath.Dir(d.File)))
	if c == nil || !r.SignsOf(c).Groups {
		return nil
	}
	isOwn := func(path string) bool { return path == source.RealPath(d.File) }
	place := finding.Place{Resource: &finding.Resource{File: d.File}, Line: 1}
	outline := source.Outline{Name: r.Tree.RootName(c.Path), Place: place, MentionsGroups: true}
	outline.Covers = slices.DeleteFunc(slices.Clone(r.SignsOf(c).Covers), isOwn)
	const advice = "nothing that is built here installs this chart, so its node groups are not checked; if Flux or Argo CD installs it, check the option repositoryURLs; else pipe helm template in, or list it in the option ignore"
	return []source.Root{source.Unseen(outline, source.Faults{Gaps: []source.Gap{{Problem: source.At(place, advice)}}})}
}

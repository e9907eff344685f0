package argo

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// unseenRoots gives one for each reason that Applications are not known. What they may deploy shows whether that matters.
func (s *set) unseenRoots(guesses []*application) (roots []source.Root) {
	var causes []source.Problem
	byCause := map[string][]*application{}
	for _, a := range guesses {
		cause := a.row.unknown.Place.Position() + a.row.unknown.Reason
		if byCause[cause] == nil {
			causes = append(causes, *a.row.unknown)
		}
		byCause[cause] = append(byCause[cause], a)
	}
	for _, cause := range causes {
		roots = append(roots, s.unseenRoot(cause, byCause[cause.Place.Position()+cause.Reason]))
	}
	return roots
}

func (s *set) unseenRoot(cause source.Problem, guesses []*application) source.Root {
	gap := source.Gap{Problem: cause}
	var parts []source.Root
	for _, a := range guesses {
		for _, part := range a.root().parts {
			parts = append(parts, part)
			outline := part.Outline()
			gap.MayHoldGroups = gap.MayHoldGroups || outline.Foreseen.MayHideGroups()
			if outline.MentionsGroups && s.mayChangeNodes(part) {
				gap.Effect = source.ChangesNodes
			}
		}
	}
	r := newOpaque(parts, gap)
	r.outline.Name, r.outline.Place = s.Resource.String(), s.Resource.Root().Place()
	r.outline.Host = nameOf(s.written()) + cause.Reason
	if s.Failure != nil && cause == *s.Failure {
		r.output.Faults = source.Faults{Failure: s.Failure}
	}
	return r
}

// mayChangeNodes reports whether a part's nodes may be others than those of its files, which are judged by themselves.
func (s *set) mayChangeNodes(part source.Root) bool {
	if source.HasAny([]byte(s.spec().Get("templatePatch").Text()), "source") {
		return true
	}
	switch part := part.(type) {
	case *directory, piped:
		return false
	case *kustomization:
		settings := part.origin.settings.get(kustomizeType)
		isUsers := func(entry manifest.Field) bool { return !source.IsGeneratedInline(entry) }
		return settings.get("components").field().Len() > 0 || slices.ContainsFunc(settings.get("patches").field().Items(), isUsers)
	}
	return true
}

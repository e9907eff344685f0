package argo

import (
	"slices"
	"strings"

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
	isTried := map[string]bool{}
	for _, a := range guesses {
		text := string(a.resource.Root().JSON())
		if isTried[text] {
			continue
		}
		isTried[text] = true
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
	r.outline.Values = append(r.outline.Values, s.filesInPatch()...)
	r.outline.Host = nameOf(s.written()) + cause.Reason
	if s.Failure != nil && cause == *s.Failure {
		r.output.Faults = source.Faults{Failure: s.Failure}
	}
	return r
}

// mayChangeNodes reports whether a part's nodes may be others than those of its files, which are judged by themselves.
func (s *set) mayChangeNodes(part source.Root) bool {
	if s.patchesSources() {
		return true
	}
	switch part := part.(type) {
	case *directory, piped:
		return false
	case *kustomization:
		settings := part.origin.settings.get(kustomizeType)
		mayChange := func(entry manifest.Field) bool {
			isElsewhere := entry.Get("path").Exists() || entry.Contains(func(text string) bool { return strings.TrimSpace(text) == wildcard })
			return !source.IsGeneratedInline(entry) && (isElsewhere || source.MayChangeNodes(string(entry.JSON())))
		}
		return settings.get("components").field().Len() > 0 || slices.ContainsFunc(settings.get("patches").field().Items(), mayChange)
	}
	return true
}

func (s *set) patchesSources() bool {
	return strings.Contains(s.spec().Get("templatePatch").Text(), "source")
}

var fileName = source.Pattern(`(?:\$[\w-]+)?([\w./*` + wildcard + `-]+\.(?:ya?ml|json))\b`)

// filesInPatch gives the values files that a templatePatch may add.
func (s *set) filesInPatch() (paths []string) {
	patch := action().ReplaceAllString(s.spec().Get("templatePatch").Text(), wildcard)
	for _, match := range fileName().FindAllStringSubmatch(patch, -1) {
		paths = append(paths, s.filesLike(s.tree().TopFor(s.Resource.InFile().File, "."), match[1])...)
	}
	return paths
}

package argo

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// unseenRoots gives one for each reason that Applications are not known. What they may deploy shows whether that matters.
func (s *set) unseenRoots(guesses []*application) (roots []source.Root) {
	var causes []string
	byCause := map[string][]*application{}
	for _, a := range guesses {
		cause := a.row.unknown.Place.Position() + a.row.unknown.Reason
		if byCause[cause] == nil {
			causes = append(causes, cause)
		}
		byCause[cause] = append(byCause[cause], a)
	}
	for _, cause := range causes {
		alike := byCause[cause]
		roots = append(roots, s.unseenRoot(*alike[0].row.unknown, alike))
	}
	return roots
}

var mayPatchChild = source.Pattern(Kind + `|/spec/(source|generators)`)

func (s *set) unseenRoot(cause source.Problem, guesses []*application) source.Root {
	gap := source.Gap{Problem: cause}
	var parts []source.Root
	var altered []*manifest.File
	for _, a := range guesses {
		for _, part := range a.root().parts {
			parts = append(parts, part)
			outline := part.Outline()
			altered = append(altered, outline.Alters...)
			gap.MayHoldGroups = gap.MayHoldGroups || outline.Foreseen.MayHideGroups()
			if outline.MentionsGroups && a.mayChange(part, source.MayChangeNodes) {
				gap.Effect = source.ChangesNodes
			}
			if a.mayChange(part, mayPatchChild().MatchString) {
				altered = append(altered, outline.Files...)
			}
		}
	}
	r := newOpaque(parts, gap)
	r.outline.Name, r.outline.Place = s.Resource.String(), s.Resource.Root().Place()
	r.outline.Host = nameOf(s.written()) + cause.Reason
	r.outline.Alters = altered
	if s.Failure != nil && cause == *s.Failure {
		r.output.Faults = source.Faults{Failure: s.Failure}
	}
	return r
}

// mayChange reports whether a guess may make something else of a part than its files say, which are judged by themselves.
// isAbout goes by a patch's text. A chart at a path of which nothing is known is too wild a guess to hold against it.
func (a *application) mayChange(part source.Root, isAbout func(patch string) bool) bool {
	if a.row.isPatchedBlindly {
		return true
	}
	switch part := part.(type) {
	case *directory, piped:
		return false
	case *release:
		return !part.isBlind()
	case *kustomization:
		return part.origin.mayPatch(isAbout)
	}
	return true
}

func (o *origin) mayPatch(isAbout func(patch string) bool) bool {
	settings := o.settings.get(kustomizeType)
	mayExist := func(name string) bool {
		return strings.Contains(name, wildcard) || kustomize.LooksRemote(name) || o.tree().Has(filepath.Join(o.folder, name))
	}
	mayApply := func(entry manifest.Field) bool {
		isElsewhere := entry.Get("path").Exists() || strings.TrimSpace(entry.Get("patch").Text()) == wildcard
		return !source.IsGeneratedInline(entry) && (isElsewhere || isAbout(string(entry.JSON())))
	}
	return slices.ContainsFunc(settings.get("components").field().Texts(), mayExist) || slices.ContainsFunc(settings.get("patches").field().Items(), mayApply)
}

package kustomize

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// signs is what some text shows without being built. Its fields are those of [source.Outline].
type signs struct {
	groups, isWanted bool
	makes            []string
}

func (s *signs) add(more signs) {
	s.groups = s.groups || more.groups
	s.isWanted = s.isWanted || more.isWanted
	s.makes = append(s.makes, more.makes...)
}

func (b *Builder) signsOfFile(file *manifest.File) signs {
	return b.signs.Get(file, func(*manifest.File) signs {
		found := signs{groups: source.FileShowsGroups(file), isWanted: b.Charts.Wants.In(file.Text)}
		for _, r := range file.Resources {
			if r.Is("", "ConfigMap") || r.Is("", "Secret") {
				found.makes = append(found.makes, stemOf(r.Name))
			}
		}
		return found
	})
}

// stemOf is in every name that a resource may be given.
func stemOf(name string) string {
	if manifest.IsPlaceholder(name) {
		return ""
	}
	return name
}

func (b *Builder) signsOfPatch(text []byte) signs {
	return signs{groups: source.PatchShowsGroups(text), isWanted: b.Charts.Wants.In(text)}
}

// signsOfText is for a file that cannot be parsed.
func (b *Builder) signsOfText(path string) signs {
	text, _ := b.Tree.Read(path)
	return signs{groups: source.TextShowsGroups(text)}
}

// noteGenerators wants a layer that makes data of a node group's file, since an edit there would change that data.
func (l *Layer) noteGenerators() {
	for _, generator := range l.generators() {
		l.signs.makes = append(l.signs.makes, stemOf(generator.Name))
		holdsGroups := func(entry string) bool { return l.builder.signsOfText(source.RealPath(l.sourcePath(entry))).groups }
		l.signs.isWanted = l.signs.isWanted || slices.ContainsFunc(generator.FileSources, holdsGroups)
	}
}

// noteSigns adds what the stack shows to an outline.
func (s *Stack) noteSigns(outline *source.Outline) {
	outline.MentionsGroups = s.signs.groups
	outline.IsIdle = !s.signs.groups && !s.signs.isWanted && !outline.HasPatch
	outline.Makes = s.signs.makes
	for _, l := range s.layers {
		for _, entry := range l.charts {
			entry.signs.Note(outline, entry.ReleaseName, placeIn(entry.at))
		}
	}
}

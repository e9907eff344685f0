package kustomize

import (
	"path/filepath"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// signs is what some text shows without being built. Its fields are those of [source.Outline].
type signs struct {
	groups, isWanted bool
	makes, guesses   []string
}

func (s *signs) add(more signs) {
	s.groups = s.groups || more.groups
	s.isWanted = s.isWanted || more.isWanted
	s.makes = append(s.makes, more.makes...)
	s.guesses = append(s.guesses, more.guesses...)
}

func (b *Builder) signsOfFile(file *manifest.File) signs {
	return b.signs.Get(file, func(*manifest.File) signs {
		found := signs{groups: source.FileShowsGroups(file), isWanted: b.Charts.Wants.In(file.Text)}
		if file.Templated {
			found.add(b.signsOfText(b.Tree.Real(file.Name)))
		}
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
	if !b.Charts.Deploys(text) {
		return signs{groups: source.TextShowsGroups(text)}
	}
	found := signs{groups: source.PatchShowsGroups(text) || source.HasAny(text, source.Marker), isWanted: true}
	for _, match := range deployedPath().FindAllSubmatch(text, -1) {
		written := string(match[1])
		if filepath.Clean(written) != "." { // as likely another repository's
			found.guesses = append(found.guesses, b.Tree.Real(filepath.Join(b.Tree.TopFor(path, written), written)))
		}
	}
	return found
}

// deployedPath goes by the usual depth of the two fields, since values have such keys too.
var deployedPath = source.Pattern(`(?m)(?:^ {0,3}path|^ {5,7}chart|}, path): *["']?([\w.][\w./-]*)`)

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
	outline.MentionsGroups = s.signs.groups || outline.HasPatch
	outline.IsIdle = !outline.MentionsGroups && !s.signs.isWanted
	outline.Guesses = s.signs.guesses
	outline.Makes = s.signs.makes
	for _, l := range s.layers {
		for _, generator := range l.spec.ConfigMapGenerator {
			outline.Generates = append(outline.Generates, generator.Name)
		}
		for _, entry := range l.charts {
			entry.signs.Note(outline, entry.ReleaseName, placeIn(entry.at))
			for _, file := range entry.valuesFiles {
				outline.Values = append(outline.Values, file.Path)
			}
		}
	}
}

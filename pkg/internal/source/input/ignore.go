package input

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Ignore keeps some paths from being judged or written. They stay among the Files, which may be printed.
func (in *Input) Ignore(ignored source.Ignored) {
	if ignored.IsEmpty() {
		return
	}
	in.ignored = ignored
	isAboutIgnored := func(f finding.Finding) bool { return source.Exists(f.Resource.File) && in.ignores(f.Resource.File) }
	in.Unreadable = slices.DeleteFunc(in.Unreadable, isAboutIgnored)
	in.Notes = slices.DeleteFunc(in.Notes, isAboutIgnored)
	in.Declaring = slices.DeleteFunc(in.Declaring, in.ignores)
	in.Resources = nil
	for _, file := range in.judged() {
		in.Resources = append(in.Resources, file.Resources...)
	}
}

func (in *Input) ignores(name string) bool {
	return !in.ignored.IsEmpty() && name != StdinName && in.ignored.Has(source.RealPath(name))
}

// judged gives the files that are not ignored.
func (in *Input) judged() []*manifest.File {
	return slices.DeleteFunc(slices.Clone(in.Files), func(file *manifest.File) bool { return in.ignores(file.Name) })
}

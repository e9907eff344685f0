package input

import (
	"bytes"
	"io"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// parsed is one file, or the reason that there is none.
type parsed struct {
	candidate
	manifest.Item
}

// parseAll fails only for an input that is too large as a whole.
func parseAll(found []candidate, stdin io.Reader) ([]*parsed, error) {
	all := parallel.Map(found, func(c candidate) *parsed { return c.read(stdin) })
	var readable []*manifest.Item
	for _, p := range all {
		if p.Err == nil {
			readable = append(readable, &p.Item)
		}
	}
	return all, manifest.ParseAll(readable)
}

func (c candidate) read(stdin io.Reader) *parsed {
	p := &parsed{candidate: c, Item: manifest.Item{Name: c.path}}
	switch {
	case c.err != nil:
		p.Err = c.err
	case c.path == Stdin:
		p.Name = StdinName
		p.Data, p.Err = manifest.Read(stdin)
	default:
		p.Data, p.Err = manifest.ReadFile(c.path)
	}
	return p
}

func (p *parsed) showsGroups() bool {
	if p.File != nil {
		return source.FileShowsGroups(p.File)
	}
	return source.TextShowsGroups(p.Data)
}

// resemblesOurs reports whether a broken file, which is no template, may hold a node group or deploy one of the input's.
func (p *parsed) resemblesOurs(inputShowsGroups func() bool) bool {
	if p.Data == nil {
		return inputShowsGroups() // it could not be read, so for all we know
	}
	mentions := func(text string) bool { return bytes.Contains(p.Data, []byte(text)) }
	isTemplate := p.inChart || mentions("{{") && !mentions("{{ ds.") && !p.holdsOwnTemplates()
	return !isTemplate && (p.showsGroups() || deployers.MayDeploy(p.Data) && inputShowsGroups())
}

// holdsOwnTemplates reports whether a file's {{ … }} are for the deployer that reads it.
func (p *parsed) holdsOwnTemplates() bool { return !p.inChart && deployers.FillsTemplatesIn(p.Data) }

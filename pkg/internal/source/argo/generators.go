package argo

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// mostRows bounds all that a set's generators give, at any depth and before any selector, since a matrix multiplies.
const mostRows = 50_000

// rowsOf runs one entry of a list of generators, at some depth. outer is the row of a matrix's first, for its second.
func (s *set) rowsOf(written manifest.Field, outer row, depth int) (selected []row, err error) {
	s.rowCount++
	if s.rowCount > mostRows {
		return nil, nil
	}
	var faults source.Faults
	checkFields(&faults, written, generatorKind, "a generator")
	if s.GapOf(source.ChangesNodes) == nil { // a matrix comes here for each row
		s.Include(faults)
	}
	generator, err := s.interpolated(written, outer)
	if err != nil {
		return nil, err
	}
	count := 0
	for kind, block := range generator.Entries() {
		if kind == "selector" || !block.Exists() {
			continue
		}
		count++
		rows, err := s.generate(kind, block, outer, depth)
		if err != nil {
			return nil, err
		}
		s.rowCount += len(rows)
		for _, each := range rows {
			isSelected, err := each.isSelected(written.Get("selector"))
			if err != nil {
				return nil, err
			}
			if isSelected {
				selected = append(selected, each)
			}
		}
	}
	if count != 1 && depth > 0 {
		return nil, errorAt(written, "each list item of a matrix or a merge takes exactly one generator")
	}
	return selected, nil
}

func (s *set) generate(kind string, block manifest.Field, outer row, depth int) ([]row, error) {
	switch {
	case kind == "list":
		return s.listRows(block)
	case kind == "git":
		return s.gitRows(block, outer)
	case (kind == "matrix" || kind == "merge") && depth > 1:
		return nil, errorAt(block, "a matrix or a merge nests only once")
	case kind == "matrix":
		return s.matrixRows(block, depth+1)
	case kind == "merge":
		return s.mergeRows(block, depth+1)
	case knownFields().Kid(generatorKind).Kid(kind) == nil:
		return unknownRows(source.At(block.Place(), "the generator %s is not known, and nor are its Applications", kind)), nil
	}
	const asks = "the generator %s asks for what is not in git, so its Applications are not known"
	guess := row{params: params{}, unknown: new(source.At(block.Place(), asks, kind))}
	err := s.addValues(&guess, block.Get("values"))
	return []row{guess}, err
}

func unknownRows(why source.Problem) []row { return []row{{unknown: &why}} }

// interpolated fills a row into a generator. A git generator's values may also name its own params, so those can wait.
func (s *set) interpolated(generator manifest.Field, outer row) (manifest.Field, error) {
	if len(outer.params) == 0 && outer.unknown == nil {
		return generator, nil
	}
	f := s.dialect.filler(outer)
	values := generator.Get("git", "values")
	filled, err := f.fill(new(withoutKeys(generator.Node(), "git", "values")))
	if git := filled.Get("git"); err == nil && git != nil && values.IsMap() {
		early := syntax.NewStringMap()
		for key, value := range values.Entries() {
			n := value.Node()
			if text, err := f.run(n.Text, f.strict); err == nil {
				n.Text = text
			}
			early.Put(key, n)
		}
		git.Put("values", early)
	}
	return s.Resource.Making(filled).Root(), err
}

// withoutKeys copies a mapping, less the entry that some keys lead to.
func withoutKeys(n syntax.Node, keys ...string) syntax.Node {
	if n.Kind != syntax.Mapping {
		return n
	}
	entries := n.Entries()
	n.Kids = nil
	for entry := range slices.Chunk(entries, 2) {
		switch {
		case entry[0].Text != keys[0]:
			n.Kids = append(n.Kids, entry...)
		case len(keys) > 1:
			n.Kids = append(n.Kids, entry[0], withoutKeys(entry[1], keys[1:]...))
		}
	}
	return n
}

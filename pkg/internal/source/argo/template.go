package argo

import (
	"errors"
	"slices"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/render"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// template is what a set makes the Applications of one generator from.
type template struct {
	set *set
	// faults are those of the set that bear on each of them.
	faults source.Faults
	// specs are the blocks in the set's file that it is made of, the strongest first.
	specs []manifest.Target
	// root lacks the generated patches that select Applications. selected has those by source and Application,
	// so that a set's work grows only with the patches that apply.
	root          syntax.Node
	selected      map[string]map[string][]source.Part
	selectedCount map[string]int
	namePlace     finding.Place
}

// templateOf lays the template of the generator at an index over the set's.
func (s *set) templateOf(generator manifest.Field, index int) *template {
	t := &template{set: s, faults: source.Faults{Gaps: s.Gaps}, selected: map[string]map[string][]source.Part{}, selectedCount: map[string]int{}}
	common := s.spec().Get("template")
	t.root = common.Node()
	name := common.Get("metadata", "name")
	for kind, block := range generator.Entries() {
		if own := block.Get("template"); own.IsMap() {
			t.root = overlaid(own.Node(), &t.root)
			t.specs = append(t.specs, s.written("spec", "generators", strconv.Itoa(index), kind, "template", "spec"))
			if own.Get("metadata", "name").Text() != "" {
				name = own.Get("metadata", "name")
			}
		}
	}
	t.specs = append(t.specs, s.written("spec", "template", "spec"))
	t.namePlace = name.Place()
	if !slices.Contains(s.nameTemplates, name.Text()) {
		s.nameTemplates = append(s.nameTemplates, name.Text())
	}
	t.root = t.withoutSelected(s.Resource.Making(t.root).Root(), nil)
	return t
}

// overlaid fills in what a value leaves empty from another, field by field. Inline values count as one field.
func overlaid(own syntax.Node, under *syntax.Node) syntax.Node {
	switch {
	case under != nil && isZero(&own):
		return *under
	case under == nil || own.Kind != syntax.Mapping:
		return own
	}
	merged := syntax.Node{Kind: syntax.Mapping, Line: own.Line}
	for entry := range slices.Chunk(own.Entries(), 2) {
		if entry[0].Text != "valuesObject" {
			entry = []syntax.Node{entry[0], overlaid(entry[1], under.Get(entry[0].Text))}
		}
		merged.Kids = append(merged.Kids, entry...)
	}
	for entry := range slices.Chunk(under.Entries(), 2) {
		if own.Get(entry[0].Text) == nil {
			merged.Kids = append(merged.Kids, entry...)
		}
	}
	return merged
}

// withoutSelected copies a block of the template, which some steps lead to.
func (t *template) withoutSelected(block manifest.Field, steps []string) syntax.Node {
	n := block.Node()
	if !source.HoldsGenerated(block) || !n.IsCollection() {
		return n
	}
	n.Kids = nil
	if len(steps) > 3 && slices.Equal(steps[len(steps)-2:], []string{kustomizeType, "patches"}) {
		ofSource := manifest.Pointer(steps[1 : len(steps)-2]...)
		t.selected[ofSource] = bySelection(generatedIn(block.Items()))
		for _, entry := range block.Items() {
			if !source.IsGeneratedInline(entry) || !selection().MatchString(entry.Get("target", "annotationSelector").Text()) {
				n.Kids = append(n.Kids, entry.Node())
			}
		}
		t.selectedCount[ofSource] = block.Len() - len(n.Kids)
		return n
	}
	for i, item := range block.Items() {
		n.Kids = append(n.Kids, t.withoutSelected(item, append(steps, strconv.Itoa(i))))
	}
	whole := block.Node()
	for entry := range slices.Chunk(whole.Entries(), 2) {
		n.Kids = append(n.Kids, entry[0], t.withoutSelected(block.Get(entry[0].Text), append(steps, entry[0].Text)))
	}
	return n
}

// selectedBy gives the generated patches of a source that a mark selects.
func (t *template) selectedBy(steps []string, mark string) (parts []source.Part) {
	for _, part := range t.selected[manifest.Pointer(steps...)][mark] {
		parts = append(parts, selectedFor(part, mark))
	}
	return parts
}

// render gives the Application of a row. It is in the set's namespace, whatever the template says.
// It notes in the row what it could not make of a templatePatch.
func (t *template) render(given *row) (*manifest.Resource, error) {
	f := t.set.dialect.filler(*given)
	metadata := t.root.Get("metadata")
	name, err := f.fill(metadata.Get("name"))
	if err != nil {
		return nil, err
	}
	_, err = f.fill(metadata)
	if _, cause := manifest.Locate(err); cause != nil && !errors.Is(cause, render.ErrUnrepeatable) { // no label changes a node
		return nil, err
	}
	spec, err := f.fill(t.root.Get("spec"))
	if err != nil {
		return nil, err
	}
	if patch := t.set.spec().Get("templatePatch"); patch.Exists() && !given.isUnpatched {
		spec, given.isPatchedBlindly = f.withTemplatePatch(spec, patch.Text())
	}
	root := syntax.NewStringMap("apiVersion", t.set.Resource.APIVersion, "kind", Kind)
	root.Put("metadata", syntax.NewStringMap("name", name.Text, "namespace", t.set.Resource.Namespace))
	root.Put("spec", spec)
	root.Line = int32(t.set.spec().Get("template").Place().Line)
	return t.set.Resource.Making(root), nil
}

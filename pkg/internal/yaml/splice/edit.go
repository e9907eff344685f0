package splice

import (
	"errors"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Apply gives the file with edits to its resources made, in any order. Its error is a [*manifest.Error].
func Apply(file *manifest.File, edits []Edit) (Edited, error) {
	edited, err := apply(file, revisionsOf(edits))
	edited.holdsValues = slices.ContainsFunc(edits, func(e Edit) bool { return e.IsAmongValues })
	return edited, err
}

// revision is all that happens to one segment.
type revision struct {
	segment *syntax.Segment
	edits   []Edit
}

// revisionsOf gives the segments in the file's order.
func revisionsOf(edits []Edit) []revision {
	var revisions []revision
	indexOf := map[*syntax.Segment]int{}
	for _, e := range edits {
		segment := e.Resource.Segment
		if _, seen := indexOf[segment]; !seen {
			indexOf[segment] = len(revisions)
			revisions = append(revisions, revision{segment: segment})
		}
		r := &revisions[indexOf[segment]]
		r.edits = append(r.edits, e)
	}
	slices.SortFunc(revisions, func(a, b revision) int { return a.segment.Start - b.segment.Start })
	return revisions
}

var errUnsafe = errors.New("this document cannot be edited without changing something else in it; " +
	"write it in plain block YAML")

func apply(file *manifest.File, revisions []revision) (Edited, error) {
	newline := syntax.NewlineOf(file.Text)
	edited := Edited{file: file}
	results := parallel.Map(revisions, func(r revision) []replacement { return r.replacements(newline) })
	for i, replacements := range results {
		segment := revisions[i].segment
		if replacements == nil {
			return Edited{file: file}, &manifest.Error{File: file.Name, Line: segment.Line, Err: errUnsafe}
		}
		for _, r := range replacements {
			r.from += segment.Start
			r.to += segment.Start
			edited.replacements = append(edited.replacements, r)
		}
	}
	return edited, nil
}

// replacements tries each way to make the edits, the least intrusive first, and
// returns the first that gives the intended result, or nil.
func (r revision) replacements(newline string) []replacement {
	s := r.segment
	if syntax.LineEnd(s.Text, 0) < len(s.Text) {
		newline = syntax.NewlineOf(s.Text)
	}
	c := &change{}
	for _, e := range r.edits {
		c.add(e)
	}
	intended := c.appliedTo(&s.Root)
	for _, attempt := range []func() []replacement{
		func() []replacement { return spliceChange(s, c, newline, manner{}) },
		func() []replacement { return spliceChange(s, c, newline, manner{beforeLastEntry: true}) },
		func() []replacement { return spliceChange(s, c, newline, manner{outdent: true}) },
		func() []replacement { return reencode(s, c, newline) },
	} {
		replacements := attempt()
		if replacements == nil {
			continue
		}
		result := syntax.Segment{Text: replaced(s.Text, replacements), Line: s.Line, IsJSON: s.IsJSON}
		if fault := result.Parse(); fault != nil || !syntax.Equal(&result.Root, &intended) {
			continue
		}
		if keepsRemarks(s, &result, replacements) {
			return replacements
		}
	}
	return nil
}

// ByFile sorts edits by the file that they change.
func ByFile(edits []Edit) map[*manifest.File][]Edit {
	editsOf := map[*manifest.File][]Edit{}
	for _, edit := range edits {
		editsOf[edit.Resource.Source] = append(editsOf[edit.Resource.Source], edit)
	}
	return editsOf
}

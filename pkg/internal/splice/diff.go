package splice

import (
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/capa-annotator/capa-annotator/pkg/internal/syntax"
)

// Diff gives the changes as a unified diff.
func (e Edited) Diff() (string, error) {
	text := e.file.Text
	var lines []udiff.Edit
	// Only the lines around each replacement are compared, since the library's search gives up on a long text.
	for rest := e.replacements; len(rest) > 0; {
		from := syntax.LineStart(text, rest[0].from)
		to := from
		var near []replacement
		for len(rest) > 0 && rest[0].from <= to || near == nil {
			r := rest[0]
			rest = rest[1:]
			near = append(near, replacement{from: r.from - from, to: r.to - from, text: r.text})
			if r.to >= to {
				to = syntax.NextLine(text, r.to)
			}
		}
		for _, edit := range udiff.Lines(string(text[from:to]), string(replaced(text[from:to], near))) {
			lines = append(lines, udiff.Edit{Start: from + edit.Start, End: from + edit.End, New: edit.New})
		}
	}
	name := filepath.ToSlash(e.file.Name)
	return udiff.ToUnified("a/"+name, "b/"+name, string(text), lines, udiff.DefaultContextLines)
}

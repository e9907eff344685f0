package splice

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Diff gives the changes as a unified diff, in which whatever may be a Secret's value is hidden.
func (e Edited) Diff() (string, error) {
	if !e.Changed() {
		return "", nil
	}
	result := maskedWhole(e.Text(), e.holdsValues)
	lines := e.lineEdits()
	shift := 0
	for i, edit := range lines {
		lines[i].New = string(result[edit.Start+shift:][:len(edit.New)])
		shift += len(edit.New) - (edit.End - edit.Start)
	}
	before, after := headers(e.file.Name)
	source := masked(e.file.Text, e.file.Parsed, e.holdsValues)
	diff, err := udiff.ToUnified(before, after, string(source), lines, udiff.DefaultContextLines)
	return printable(diff), err
}

func (e Edited) lineEdits() (lines []udiff.Edit) {
	source := e.file.Text
	// Only the lines around each replacement are compared, since the library's search gives up on a long text.
	for rest := e.replacements; len(rest) > 0; {
		from := syntax.LineStart(source, rest[0].from)
		to := from
		var near []replacement
		for len(rest) > 0 && rest[0].from <= to || near == nil {
			r := rest[0]
			rest = rest[1:]
			near = append(near, replacement{from: r.from - from, to: r.to - from, text: r.text})
			if r.to >= to {
				to = syntax.NextLine(source, r.to)
			}
		}
		for _, edit := range udiff.Lines(string(source[from:to]), string(replaced(source[from:to], near))) {
			lines = append(lines, udiff.Edit{Start: from + edit.Start, End: from + edit.End, New: edit.New})
		}
	}
	return lines
}

// DiffWhole gives the unified diff of a file that is made, replaced or removed; nil stands for no file.
func DiffWhole(name string, before, after []byte, areValues bool) string {
	from, to := headers(name)
	if before == nil {
		from = "/dev/null"
	}
	if after == nil {
		to = "/dev/null"
	}
	return printable(udiff.Unified(from, to, string(maskedWhole(before, areValues)), string(maskedWhole(after, areValues))))
}

func printable(diff string) string { return inert(masks.ReplaceAllString(diff, secret.Hidden)) }

// headers quotes a name with a line break or the like in it, as git does.
func headers(name string) (from, to string) {
	name = filepath.ToSlash(name)
	if text.Plain(name) != name {
		return strconv.Quote("a/" + name), strconv.Quote("b/" + name)
	}
	return "a/" + name, "b/" + name
}

// workflowCommand matches what a CI runner would obey: "::" after nothing but spaces, and "##[" anywhere.
var workflowCommand = regexp.MustCompile(`(?m)^[\s\p{Z}]*::|##(vso)?\[`)

// inert escapes the commands and control characters in a user's lines. Such a diff no longer applies as a patch.
func inert(diff string) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		body := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		ending := line[len(body):]
		if rest := strings.NewReplacer("\t", "", "\ufeff", "").Replace(body); text.Plain(rest) != rest {
			body = text.Plain(body)
		}
		out.WriteString(workflowCommand.ReplaceAllStringFunc(body, func(command string) string {
			last := len(command) - 1
			return command[:last] + `\` + command[last:]
		}) + ending)
	}
	return out.String()
}

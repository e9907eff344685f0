package splice

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// layout writes new text in the manner of the collection that it goes into.
type layout struct {
	newline string
	// margin is the white space before each entry, and step what a level adds.
	margin, step string
	isFlow       bool
	isJSON       bool
	// multiline says that a flow collection has an entry on each line.
	multiline bool
	inMapping bool
}

func (l layout) deeper() layout {
	l.margin += l.step
	return l
}

func (l layout) inline() layout {
	l.isFlow = true
	l.multiline = false
	return l
}

// block writes a collection's entries, each after a line break.
func (l layout) block(n *syntax.Node) string {
	var out strings.Builder
	l.writeBlock(&out, n, l.newline+l.margin)
	return out.String()
}

// writeBlock puts lead before the first entry.
func (l layout) writeBlock(out *strings.Builder, n *syntax.Node, lead string) {
	lineBreak := l.newline + l.margin
	for i := 0; n.Kind == syntax.Sequence && i < len(n.Kids); i++ {
		out.WriteString(lead + "- ")
		lead = lineBreak
		if item := &n.Kids[i]; len(item.Kids) == 0 {
			out.WriteString(l.flow(item))
		} else {
			inner := l
			inner.margin += "  "
			inner.writeBlock(out, item, "")
		}
	}
	for entry := range slices.Chunk(n.Entries(), 2) {
		out.WriteString(lead + l.flow(&entry[0]) + ":")
		lead = lineBreak
		switch value := &entry[1]; {
		case isLiteral(value):
			out.WriteString(" " + l.deeper().literal(value.Text))
		case len(value.Kids) == 0:
			out.WriteString(" " + l.flow(value))
		default:
			l.deeper().writeBlock(out, value, lineBreak+l.step)
		}
	}
}

// flow writes a scalar, or a collection in brackets.
func (l layout) flow(n *syntax.Node) string {
	if !n.IsCollection() {
		return l.scalar(n)
	}
	open, closing := "{", "}"
	if n.Kind == syntax.Sequence {
		open, closing = "[", "]"
	}
	inner := l.deeper()
	inner.isFlow = true
	if l.multiline && len(n.Kids) > 0 {
		open += l.newline + inner.margin
		closing = l.newline + l.margin + closing
	}
	return open + inner.flowEntries(n) + closing
}

func (l layout) flowEntries(n *syntax.Node) string {
	var parts []string
	for i := 0; n.Kind == syntax.Sequence && i < len(n.Kids); i++ {
		parts = append(parts, l.flow(&n.Kids[i]))
	}
	entries := n.Entries()
	for i := 0; i < len(entries); i += 2 {
		parts = append(parts, l.flow(&entries[i])+": "+l.flow(&entries[i+1]))
	}
	return strings.Join(parts, l.separator())
}

func (l layout) separator() string {
	if l.multiline {
		return "," + l.newline + l.margin
	}
	return ", "
}

func (l layout) scalar(n *syntax.Node) string {
	switch {
	case n.Kind == syntax.Null:
		return "null"
	case n.Kind != syntax.String:
		return n.Text
	case n.Style == syntax.SingleQuoted && !strings.ContainsFunc(n.Text, syntax.NeedsEscape):
		return "'" + strings.ReplaceAll(n.Text, "'", "''") + "'"
	case l.isJSON || n.Style == syntax.DoubleQuoted || !syntax.IsPlainString(n.Text) || l.isFlow && strings.ContainsAny(n.Text, ",:"):
		return syntax.Quoted(n.Text)
	}
	return n.Text
}

// isLiteral reports whether a new string is whole lines, which read best under a `|`.
func isLiteral(n *syntax.Node) bool {
	isNew := n.Line == 0
	return isNew && n.Kind == syntax.String && strings.HasSuffix(n.Text, "\n")
}

func (l layout) literal(text string) string {
	var out strings.Builder
	out.WriteString("|")
	for line := range strings.Lines(text) {
		out.WriteString(l.newline)
		if line != "\n" {
			out.WriteString(l.margin + strings.TrimSuffix(line, "\n"))
		}
	}
	return out.String()
}

package splice

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/secret"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// mask is a byte that no YAML has.
const mask = 0

var masks = regexp.MustCompile(`\x00+`)

// commentPattern may match in a value too, which is hidden anyway.
var commentPattern = text.LazyRegexp(`#[^\r\n]*`)

// masked gives a file's text with a mask over each byte that may be a Secret's, so every offset still holds.
func masked(text []byte, documents []syntax.Document, areValues bool) []byte {
	text = bytes.Clone(text)
	for _, document := range documents {
		for _, segment := range document.Segments() {
			for _, at := range secretsIn(segment, areValues) {
				maskLines(text[segment.Start+at.from : segment.Start+at.to])
			}
		}
	}
	if areValues {
		for _, comment := range commentPattern().FindAllIndex(text, -1) {
			maskLines(text[comment[0]:comment[1]])
		}
	}
	return text
}

// maskedWhole hides all of a text that does not parse.
func maskedWhole(text []byte, areValues bool) []byte {
	documents, fault := syntax.Parse(text)
	text = masked(text, documents, areValues)
	if fault != nil {
		maskLines(text)
	}
	return text
}

// maskLines leaves each line's indentation and its break.
func maskLines(text []byte) {
	for line := 0; line < len(text); line = syntax.NextLine(text, line) {
		for i, end := line+syntax.IndentOf(text[line:]), syntax.LineEnd(text, line); i < end; i++ {
			text[i] = mask
		}
	}
}

// secretsIn takes in the comments among the values, which may be earlier values, and the anchors that the values refer to.
func secretsIn(segment *syntax.Segment, areValues bool) (spans []span) {
	nodes := slices.Concat(secret.Holders(&segment.Root), secret.Inlined(&segment.Root))
	if areValues {
		nodes = append(nodes, secret.InValues(&segment.Root)...)
	}
	if len(nodes) == 0 {
		return nil
	}
	anchors := map[int32]bool{}
	for _, n := range nodes {
		visitAll(n, func(n *syntax.Node) { anchors[n.Anchor] = true })
	}
	visitAll(&segment.Root, func(n *syntax.Node) {
		if n.Anchor != 0 && anchors[n.Anchor] {
			nodes = append(nodes, n)
		}
	})
	e := newExtents(segment)
	for _, n := range nodes {
		if !isEmpty(n) {
			spans = append(spans, e.withComments(n))
		}
	}
	return spans
}

func visitAll(n *syntax.Node, visit func(*syntax.Node)) {
	visit(n)
	for i := range n.Kids {
		visitAll(&n.Kids[i], visit)
	}
}

// withComments gives a node with the comment beside it, and for a block with those above and below too.
func (e extents) withComments(n *syntax.Node) span {
	from := e.begin(n)
	to := max(from, e.end(n))
	if isBlock(n) {
		margin := syntax.IndentOf(e.Text[syntax.LineStart(e.Text, to):])
		if _, startsLine := e.margin(n); startsLine {
			margin = from - syntax.LineStart(e.Text, from)
			from = max(e.aboveComments(from, margin), 0)
		}
		return span{from: from, to: e.belowComments(to, margin-1)}
	}
	if e.endsLine(to) {
		to = syntax.LineEnd(e.Text, to)
	}
	return span{from: from, to: to}
}

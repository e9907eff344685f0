package splice

import (
	"bufio"
	"bytes"
	"io"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Edited is a file together with verified changes to its text.
type Edited struct {
	file         *manifest.File
	replacements []replacement
	holdsValues  bool
}

// replacement puts text in the place of [from:to].
type replacement struct {
	from, to int
	text     string
}

// Name is the file's.
func (e Edited) Name() string { return e.file.Name }

// Changed reports whether the file differs from the original.
func (e Edited) Changed() bool { return len(e.replacements) > 0 }

// Bytes gives the file in the encoding that it came in.
func (e Edited) Bytes() []byte { return replaced(e.file.Data, inBytes(e.file, e.replacements)) }

// Write is Bytes without a second copy of the file in memory.
func (e Edited) Write(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10) // keeps its first error for Flush
	done := 0
	for _, r := range inBytes(e.file, e.replacements) {
		_, _ = out.Write(e.file.Data[done:r.from])
		_, _ = out.WriteString(r.text)
		done = r.to
	}
	_, _ = out.Write(e.file.Data[done:])
	return out.Flush()
}

// replaced takes replacements that are in order and do not overlap.
func replaced(text []byte, replacements []replacement) []byte {
	size := len(text)
	for _, r := range replacements {
		size += len(r.text) - (r.to - r.from)
	}
	out := make([]byte, 0, size)
	done := 0
	for _, r := range replacements {
		out = append(out, text[done:r.from]...)
		out = append(out, r.text...)
		done = r.to
	}
	return append(out, text[done:]...)
}

// Join makes one stream of several files. UTF-16 cannot be mixed with the rest,
// so it becomes UTF-8.
func Join(files []Edited) []byte {
	var stream []byte
	for i, e := range files {
		text := e.Bytes()
		if utf16Encoder(text) != nil {
			text = e.Text()
		}
		text = bytes.TrimPrefix(text, syntax.ByteOrderMark)
		if !syntax.EndsInBreak(stream) {
			stream = append(stream, '\n')
		}
		if i > 0 {
			stream = append(stream, separatorBefore(text)...)
		}
		stream = append(stream, text...)
	}
	return stream
}

func separatorBefore(text []byte) string {
	switch {
	case bytes.HasPrefix(text, []byte("%")):
		return "...\n"
	case startsWithMarker(text):
		return ""
	}
	return "---\n"
}

func startsWithMarker(text []byte) bool {
	_, marked := syntax.CutToken(text[:syntax.LineEnd(text, 0)], "---")
	return marked
}

// Text gives the file as UTF-8.
func (e Edited) Text() []byte { return replaced(e.file.Text, e.replacements) }

// Original gives the bytes that were read.
func (e Edited) Original() []byte { return e.file.Data }

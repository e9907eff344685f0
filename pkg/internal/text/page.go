package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// terminalWidth is the number of columns that terminal output keeps within.
const terminalWidth = 100

// Style is how a Page is written.
type Style int

// The styles.
const (
	Terminal Style = iota
	ColourTerminal
	GitHubMarkdown
)

// Page collects headings, lines and tables, and escapes all that it is given.
type Page struct {
	Style Style
	out   strings.Builder
}

func (p *Page) String() string { return p.out.String() }

// Heading starts a section.
func (p *Page) Heading(title string) {
	p.gap()
	if p.Style == GitHubMarkdown {
		p.out.WriteString("### " + escapeMarkdown(title) + "\n\n")
		return
	}
	for _, line := range Wrap(Plain(title), terminalWidth) {
		p.out.WriteString(p.coloured("1;36", line) + "\n")
	}
}

// Line adds one statement.
func (p *Page) Line(statement string) {
	if p.Style == GitHubMarkdown {
		p.out.WriteString("- " + escapeMarkdown(statement) + "\n")
		return
	}
	p.out.WriteString("  " + strings.Join(Wrap(Plain(statement), terminalWidth-4), "\n    ") + "\n")
}

// Table adds rows under a header, or nothing if there are none. On a terminal
// the widest cells wrap.
func (p *Page) Table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.gap()
	escape := Plain
	if p.Style == GitHubMarkdown {
		escape = escapeMarkdown
	}
	var cells [][]string
	for _, row := range append([][]string{header}, rows...) {
		escaped := make([]string, len(row))
		for i, cell := range row {
			escaped[i] = escape(cell)
		}
		cells = append(cells, escaped)
	}
	if p.Style == GitHubMarkdown {
		for _, row := range slices.Insert(cells, 1, slices.Repeat([]string{"---"}, len(header))) {
			p.out.WriteString("| " + strings.Join(row, " | ") + " |\n")
		}
		return
	}
	widths := columnWidths(cells)
	for i, row := range cells {
		for _, line := range rowLines(row, widths) {
			if i == 0 {
				line = p.coloured("1", line)
			}
			p.out.WriteString(line + "\n")
		}
	}
}

// Lines adds statements as a paragraph of their own.
func (p *Page) Lines(statements []string) {
	for i, statement := range statements {
		if i == 0 {
			p.gap()
		}
		p.Line(statement)
	}
}

func (p *Page) gap() {
	if p.out.Len() > 0 && !strings.HasSuffix(p.out.String(), "\n\n") {
		p.out.WriteByte('\n')
	}
}

func (p *Page) coloured(code, s string) string {
	if p.Style != ColourTerminal {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

const gutter = "  "

func columnWidths(cells [][]string) []int {
	widths := make([]int, len(cells[0]))
	for _, row := range cells {
		for i, cell := range row {
			widths[i] = min(terminalWidth, max(widths[i], utf8.RuneCountInString(cell)))
		}
	}
	total := len(gutter) * len(widths)
	for _, width := range widths {
		total += width
	}
	for ; total > terminalWidth; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func rowLines(row []string, widths []int) []string {
	wrapped, height := make([][]string, len(row)), 1
	for i, cell := range row {
		wrapped[i] = Wrap(cell, widths[i])
		height = max(height, len(wrapped[i]))
	}
	lines := make([]string, height)
	for n := range lines {
		for i, parts := range wrapped {
			part := ""
			if n < len(parts) {
				part = parts[n]
			}
			lines[n] += gutter + part + strings.Repeat(" ", widths[i]-utf8.RuneCountInString(part))
		}
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return lines
}

// Wrap breaks s at spaces where it can, else after punctuation, else anywhere.
func Wrap(s string, width int) []string {
	var lines []string
	rest := []rune(s)
	for len(rest) > width {
		cut := breakAt(rest, width)
		lines = append(lines, strings.TrimRight(string(rest[:cut]), " "))
		rest = rest[cut:]
	}
	return append(lines, string(rest))
}

func breakAt(runes []rune, width int) int {
	for i := width; i > 0; i-- {
		if runes[i] == ' ' {
			return i + 1
		}
	}
	for i := width - 1; i > 0; i-- {
		if strings.ContainsRune("/.-,=:", runes[i]) {
			return i + 1
		}
	}
	return width
}

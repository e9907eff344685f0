package argo

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/valyala/fasttemplate"

	"github.com/capa-annotator/capa-annotator/pkg/internal/read/render"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// dialect fills in the {{ … }} of one set.
type dialect struct {
	file string
	// given and strict are nil unless the set has Go's templates. The second fails on any key that is missing.
	given, strict *render.Dialect
	parsed        map[parsedKey]*render.Template
	// hasRunAway says that a template has spent a whole budget, which is not done again for each row.
	hasRunAway bool
}

type parsedKey struct {
	dialect *render.Dialect
	text    string
}

func (s *set) newDialect() *dialect {
	d := &dialect{file: s.Resource.File, parsed: map[parsedKey]*render.Template{}}
	if isGo, _ := s.spec().Get("goTemplate").Bool(); !isGo {
		return d
	}
	var options []string
	for _, option := range s.spec().Get("goTemplateOptions").Items() {
		if slices.Contains([]string{"missingkey=invalid", "missingkey=default", "missingkey=zero", "missingkey=error"}, option.Text()) {
			options = append(options, option.Text())
		} else {
			s.Lack(source.ChangesNodes, source.At(option.Place(), "Go's templates have no such option; did you mean missingkey=error?"))
		}
	}
	d.given, d.strict = goDialect().With(options...), goDialect().With("missingkey=error")
	return d
}

func (d *dialect) isGo() bool { return d.given != nil }

// filler fills in one row, within one budget. If the row is not known in full, it guesses, and never fails.
type filler struct {
	*dialect
	row    row
	budget render.Budget
}

func (d *dialect) filler(given row) *filler { return &filler{dialect: d, row: given} }

// fill copies a tree, with each string and key filled in by itself. An entry that is null goes. n may be nil.
func (f *filler) fill(n *syntax.Node) (filled syntax.Node, err error) {
	if n == nil {
		return filled, nil
	}
	filled = *n
	switch {
	case len(f.row.params) == 0 && f.row.unknown == nil:
	case n.Kind == syntax.String:
		if filled.Text, err = f.text(n.Text); err != nil {
			err = &manifest.Error{File: f.file, Line: int(n.Line), Err: err}
		}
	case n.Kind == syntax.Sequence:
		filled.Kids, err = f.fillEach(n.Kids)
	case n.Kind == syntax.Mapping:
		var kept []syntax.Node
		for entry := range slices.Chunk(n.Entries(), 2) {
			if entry[1].Kind != syntax.Null {
				kept = append(kept, entry...)
			}
		}
		filled.Kids, err = f.fillEach(kept)
	}
	return filled, err
}

func (f *filler) fillEach(nodes []syntax.Node) ([]syntax.Node, error) {
	filled := make([]syntax.Node, len(nodes))
	for i := range nodes {
		var err error
		if filled[i], err = f.fill(&nodes[i]); err != nil {
			return nil, err
		}
	}
	return filled, nil
}

var action = source.Pattern(`(?s)\{\{.*?\}\}`)

func (f *filler) text(text string) (string, error) {
	switch {
	case !strings.Contains(text, "{{"):
		return text, nil
	case f.row.unknown == nil:
		return f.run(text, f.given)
	}
	guess, _ := f.guess(text)
	return guess, nil
}

// guess fills in what a row knows. Unless that is all, each action stands alone, so that every branch of an if is taken.
func (f *filler) guess(text string) (guess string, isWhole bool) {
	if filled, err := f.run(text, f.strict); err == nil && !action().MatchString(filled) {
		return filled, !strings.Contains(filled, wildcard)
	}
	return action().ReplaceAllStringFunc(text, func(written string) string {
		if filled, err := f.run(written, f.strict); err == nil && filled != written {
			return filled
		}
		return wildcard
	}), false
}

// goPosition matches what text/template puts before a cause. It is a place in one string, which tells the user little.
var goPosition = source.Pattern(`^template: \w+:[\d:]+ (executing "\w+" )?`)

// run takes nil for the default dialect.
func (f *filler) run(text string, in *render.Dialect) (filled string, err error) {
	if in == nil {
		return f.lookUp(text)
	}
	if f.hasRunAway {
		return "", render.ErrOverBudget
	}
	key := parsedKey{dialect: in, text: text}
	if f.parsed[key] == nil {
		f.parsed[key], err = in.Parse(text)
	}
	if err == nil {
		filled, err = f.parsed[key].Text(f.row.params, &f.budget)
	}
	switch {
	case err == nil:
		return filled, nil
	case errors.Is(err, render.ErrUnrepeatable):
		return "", render.ErrUnrepeatable
	case errors.Is(err, render.ErrOverBudget):
		f.hasRunAway = true
		return "", render.ErrOverBudget
	}
	return "", errors.New("the template fails: " + goPosition().ReplaceAllString(err.Error(), ""))
}

var hasTag = source.Pattern(`\{\{.*\}\}`)

// mostFilled bounds what one string may grow to.
const mostFilled = 1 << 20

// lookUp is the default dialect: a tag is one flat key, and stays as it is if that has no text.
func (f *filler) lookUp(text string) (string, error) {
	if !hasTag().MatchString(text) {
		return text, nil
	}
	parsed, err := fasttemplate.NewTemplate(text, "{{", "}}")
	if err != nil {
		return "", errors.New("the template has a {{ that is not closed")
	}
	size := 0
	return parsed.ExecuteFuncStringWithErr(func(w io.Writer, tag string) (int, error) {
		value, isText := f.row.params[strings.TrimSpace(tag)].(string)
		if !isText || strings.TrimSpace(tag) == "" {
			value = "{{" + tag + "}}"
		}
		if size += len(value); size > mostFilled {
			return 0, render.ErrOverBudget
		}
		return io.WriteString(w, value)
	})
}

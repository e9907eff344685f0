// Package render runs a ClusterClass's Go templates as Cluster API does, within a
// budget, on variables that may hold placeholders such as ${builtin.cluster.uid}.
//
// An unknown is followed as the template runs. What is computed from one is unknown
// too, and where one would pick a branch, the template is run down each. The result
// has a placeholder wherever those runs disagree.
package render

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"
)

// Template is a parsed Go template. It is safe for concurrent use.
type Template struct {
	trees map[string]*parse.Tree
	// calls has the names of the functions that it uses.
	calls map[string]bool
	// dialect is nil for Cluster API's.
	dialect *Dialect
	idle    sync.Pool
}

const mainName = "patch"

// maxSourceLength is six times what the ClusterClass CRD admits.
const maxSourceLength = 60 << 10

// Parse refuses what Cluster API's parser refuses.
func Parse(source string) (*Template, error) { return parseIn(nil, source) }

func parseIn(dialect *Dialect, source string) (*Template, error) {
	if len(source) > maxSourceLength {
		return nil, fmt.Errorf("it is longer than %d KiB", maxSourceLength>>10)
	}
	t := &Template{trees: map[string]*parse.Tree{}, calls: map[string]bool{}, dialect: dialect}
	tree := parse.New(mainName)
	if _, err := tree.Parse(source, "", "", t.trees, dialect.library()); err != nil {
		return nil, err
	}
	// text/template finds a variable by going through all that are declared.
	in := instrumenter{calls: t.calls, byteCost: 16 + strings.Count(source, "$")/32}
	for _, defined := range t.trees {
		in.block(defined.Root, 1)
	}
	return t, nil
}

// mostRuns bounds the combinations of branches that are tried.
const mostRuns = 16

// Value runs the template, and reads its output as YAML.
func (t *Template) Value(variables map[string]any, budget *Budget) (any, error) {
	r := t.start(budget)
	defer t.idle.Put(r)
	result, err := r.value(variables)
	if len(r.choices) == 0 {
		return result, err
	}
	for runs := 1; err == nil && r.nextChoices(); runs++ {
		if runs == mostRuns {
			return r.firstUnknown, nil
		}
		var other any
		other, err = r.value(variables)
		result = Either(result, other, r.firstUnknown)
	}
	if errors.Is(err, ErrOverBudget) {
		return nil, err
	}
	if err != nil {
		return r.firstUnknown, nil // the branch that fails may never be taken
	}
	return result, nil
}

// start gives a run, which goes back to the idle ones.
func (t *Template) start(budget *Budget) *run {
	r, ok := t.idle.Get().(*run)
	if !ok {
		r = t.newRun()
	}
	budget.nextTemplate()
	r.budget = budget
	r.choices = r.choices[:0]
	return r
}

// run is a template with the state of one execution.
type run struct {
	template *template.Template
	mutates  bool
	// dialect is set for a run in which no text stands for an unknown.
	dialect *Dialect
	budget  *Budget
	// depth counts the blocks that are open in the templates that called the present one.
	depth int
	// choices has the answer to each question that an unknown was asked; asked counts them.
	choices []bool
	asked   int
	// firstUnknown is the first placeholder that the run computed with.
	firstUnknown string
}

func (t *Template) newRun() *run {
	r := &run{template: template.New(mainName), dialect: t.dialect}
	if t.dialect != nil {
		r.template.Option(t.dialect.options...)
	}
	functions := r.hooks()
	for name := range t.calls {
		if !isLazy(name) {
			functions[name] = r.guarded(name, reflect.ValueOf(t.dialect.library()[name]))
		}
		r.mutates = r.mutates || mutates(name)
	}
	r.template.Funcs(functions)
	for name, tree := range t.trees {
		template.Must(r.template.AddParseTree(name, tree))
	}
	return r
}

func (r *run) value(variables map[string]any) (any, error) {
	text, err := r.text(variables)
	switch {
	case err == nil:
		return readOutput(text, r.budget)
	case errors.Is(err, ErrOverBudget):
		return nil, ErrOverBudget
	case r.firstUnknown != "":
		return r.firstUnknown, nil
	case strings.Contains(err.Error(), "can't evaluate field") && wholePlaceholderIn(variables) != "":
		return wholePlaceholderIn(variables), nil // it may stand for an object
	}
	return nil, err
}

func (r *run) text(variables map[string]any) (string, error) {
	r.asked = 0
	r.depth = 0
	if len(r.choices) == 0 {
		r.firstUnknown = ""
	}
	if r.mutates {
		variables = Copy(variables).(map[string]any)
	}
	var out limitedBuffer
	err := r.template.Execute(&out, variables)
	return string(out.text), err
}

// nextChoices steps to the next combination, as a binary counter does.
func (r *run) nextChoices() bool {
	for len(r.choices) > 0 && r.choices[len(r.choices)-1] {
		r.choices = r.choices[:len(r.choices)-1]
	}
	if len(r.choices) == 0 {
		return false
	}
	r.choices[len(r.choices)-1] = true
	return true
}

// choose answers a question about an unknown.
func (r *run) choose() bool {
	if r.asked == len(r.choices) {
		r.choices = append(r.choices, false)
	}
	r.asked++
	return r.choices[r.asked-1]
}

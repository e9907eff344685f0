package render

import (
	"errors"
	"maps"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// Dialect is the Go templates of another program, which has all of Sprig. They run under the same budget, on values that are all known.
type Dialect struct {
	functions, own template.FuncMap
	options        []string
}

// ErrUnrepeatable is the error of a template that calls a function which is never run.
var ErrUnrepeatable = errors.New("the template uses chance, the clock or a slow function")

// NewDialect takes the program's own functions, whose work must grow no faster than their operands, and the names of those that it lacks.
func NewDialect(own template.FuncMap, lacking ...string) *Dialect {
	functions := sprig.TxtFuncMap()
	maps.Copy(functions, library())
	maps.Copy(functions, own)
	for _, name := range lacking {
		delete(functions, name)
	}
	return &Dialect{functions: functions, own: own}
}

// With gives a copy that has some options of text/template. They must be valid.
func (d *Dialect) With(options ...string) *Dialect {
	return &Dialect{functions: d.functions, own: d.own, options: options}
}

// Parse gives a template for [Template.Text].
func (d *Dialect) Parse(source string) (*Template, error) { return parseIn(d, source) }

// Text runs a template of a dialect.
func (t *Template) Text(values map[string]any, budget *Budget) (string, error) {
	r := t.start(budget)
	defer t.idle.Put(r)
	return r.text(values)
}

// library takes nil for Cluster API's dialect, as costOf does.
func (d *Dialect) library() map[string]any {
	if d == nil {
		return library()
	}
	return d.functions
}

func (d *Dialect) costOf(name string) cost {
	if d != nil && d.own[name] != nil {
		return times(32)
	}
	return costOf(name)
}

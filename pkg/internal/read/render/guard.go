package render

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
)

// errUnknown stops a run whose very course depends on an unknown.
var errUnknown = errors.New("the result depends on an unknown")

// guarded wraps a function in the budget, and in the rules for unknowns. It
// panics to stop a run; text/template turns that into its error.
func (r *run) guarded(name string, function reflect.Value) any {
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	cost := r.dialect.costOf(name)
	looksInside := comparesItems(name)
	passesThrough := collects(name)
	onlyLooksUp := looksUp(name)
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		r.budget.spend(stepCost)
		if cost == nil && r.dialect != nil {
			panic(ErrUnrepeatable)
		}
		if cost == nil {
			return r.unknownResult(function.Type(), "${"+name+"}")
		}
		values := flattened(args, function.Type().IsVariadic())
		read := values
		if onlyLooksUp && len(values) > 0 {
			read = slices.Concat([]any{nil}, values[1:])
		}
		r.budget.spend(cost(r.measured(read)))
		unknown := placeholderAmong(values, looksInside)
		if passesThrough || unknown == "" || r.dialect != nil {
			return r.charged(call(args))
		}
		r.noteUnknown(unknown)
		if function.Type().Out(0).Kind() == reflect.String {
			results := r.charged(call(args))
			r.budget.spend(searchCost(unknown, results[0].String()))
			// Text that still holds the placeholder is unknown in the right place.
			if strings.Contains(results[0].String(), unknown) {
				return results
			}
		}
		return r.unknownResult(function.Type(), unknown)
	}).Interface()
}

func flattened(args []reflect.Value, variadic bool) []any {
	var values []any
	for i, arg := range args {
		if !variadic || i < len(args)-1 {
			values = append(values, arg.Interface())
			continue
		}
		for j := range arg.Len() {
			values = append(values, arg.Index(j).Interface())
		}
	}
	return values
}

// unknownResult gives a placeholder where the type can hold one, and for a boolean each answer in turn.
func (r *run) unknownResult(function reflect.Type, unknown string) []reflect.Value {
	r.noteUnknown(unknown)
	var results []reflect.Value
	for out := range function.Outs() {
		results = append(results, reflect.New(out).Elem())
	}
	switch results[0].Kind() {
	case reflect.Bool:
		results[0].SetBool(r.choose())
	case reflect.String, reflect.Interface:
		results[0].Set(reflect.ValueOf(unknown))
	default:
		panic(errUnknown)
	}
	return results
}

func (r *run) noteUnknown(unknown string) { r.firstUnknown = cmp.Or(r.firstUnknown, Brief(unknown)) }

func (r *run) measured(values []any) operands {
	o := operands{values: values, sizes: make([]float64, len(values))}
	for i, value := range values {
		o.sizes[i] = r.budget.measure(value)
		o.total += o.sizes[i]
	}
	return o
}

func (r *run) charged(results []reflect.Value) []reflect.Value {
	r.budget.measure(results[0].Interface())
	return results
}

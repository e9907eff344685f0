package topology

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// Templates are bounded by counting work, never by a clock, so that the same
// input always gives the same result.
const (
	fullBudget budget = 16 << 20
	// stepCost is charged for each block entered and each function called.
	stepCost = 128
	// maxOutput bounds what one Go template prints, and any one value in it.
	maxOutput = 1 << 20
	// maxTemplateSize is past what etcd would store.
	maxTemplateSize = 2 << 20
	maxValueDepth   = 100
	stepFunction    = "capaAnnotatorStep"
)

var (
	errOverBudget   = errors.New("the template does too much work or prints too much")
	errUnrepeatable = errors.New("the function's result differs from run to run")
	errTemplateSize = fmt.Errorf("the result is larger than %d MiB", maxTemplateSize>>20)
	errOutsideSpec  = errors.New("its path must start with /spec/")
)

// budget is the work that a run has left, roughly in bytes handled.
type budget int

// isUnrepeatable names those of sprig's hermetic functions that use chance, the
// clock or the time zone, and the password hashes, which are slow by design.
func isUnrepeatable(name string) bool {
	return strings.HasPrefix(name, "rand") || strings.HasPrefix(name, "gen") || slices.Contains([]string{
		"ago", "shuffle", "toDate", "mustToDate", "bcrypt", "htpasswd", "derivePassword", "encryptAES",
	}, name)
}

// multiplies names the functions whose work can be the product of their arguments.
func multiplies(name string) bool {
	return strings.Contains(strings.ToLower(name), "regex") || slices.Contains([]string{
		"repeat", "until", "untilStep", "seq", "indent", "nindent", "replace", "join", "wrapWith", "without", "mustWithout",
		"uniq", "mustUniq",
	}, name)
}

// functions gives sprig's hermetic functions, each charged to the budget.
func (b *budget) functions() template.FuncMap {
	functions := sprig.HermeticTxtFuncMap()
	maps.Copy(functions, template.FuncMap{
		stepFunction: func() string { return "" },
		// These builtins can grow a value too.
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		// sprig's own return a map's entries in random order.
		"keys": sortedKeys, "values": sortedValues,
	})
	for name, function := range functions {
		functions[name] = b.charged(name, reflect.ValueOf(function))
	}
	return functions
}

// charged panics to stop a run; text/template turns that into its error.
func (b *budget) charged(name string, function reflect.Value) any {
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		if isUnrepeatable(name) {
			panic(errUnrepeatable)
		}
		b.spend(stepCost + costOf(name, args))
		results := call(args)
		size := sizeOf(results[0], 0)
		if size > maxOutput {
			panic(errOverBudget)
		}
		b.spend(size)
		return results
	}).Interface()
}

func (b *budget) spend(cost int) {
	*b -= budget(cost)
	if *b < 0 {
		panic(errOverBudget)
	}
}

// costOf bounds a call's work before it is made.
func costOf(name string, args []reflect.Value) int {
	sum, largest, second := 0, 1, 1
	weigh := func(size int) { largest, second = max(largest, size), max(second, min(largest, size)) }
	for _, arg := range args {
		size := sizeOf(arg, 0)
		sum += size
		switch value := arg.Interface().(type) {
		case int:
			weigh(magnitude(value))
		case []int:
			for _, n := range value {
				weigh(magnitude(n))
			}
		default:
			weigh(size)
		}
	}
	switch {
	case strings.HasSuffix(strings.ToLower(name), "uniq"):
		return largest * largest / 16
	case multiplies(name):
		return sum + largest*second
	case name == "printf":
		// A width can be up to a million.
		return sum + strings.Count(args[0].String(), "%")*wideVerbCost(args[0].String())
	}
	return sum
}

func magnitude(n int) int { return int(min(math.Abs(float64(n)), float64(fullBudget))) }

func wideVerbCost(format string) int {
	digits := 0
	for _, c := range format {
		digits++
		if c < '0' || c > '9' {
			digits = 0
		}
		if digits > 3 || c == '*' {
			return maxOutput
		}
	}
	return 0
}

// sizeOf stops counting past maxOutput, which a value that holds itself reaches.
func sizeOf(v reflect.Value, depth int) int {
	if depth > maxValueDepth {
		return maxOutput + 1
	}
	size := 8
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Interface:
		return sizeOf(v.Elem(), depth)
	case reflect.Slice:
		for i := 0; i < v.Len() && size <= maxOutput; i++ {
			size += 1 + sizeOf(v.Index(i), depth+1)
		}
	case reflect.Map:
		for entries := v.MapRange(); size <= maxOutput && entries.Next(); {
			size += sizeOf(entries.Key(), depth+1) + sizeOf(entries.Value(), depth+1)
		}
	}
	return min(size, maxOutput+1)
}

func sortedKeys(dicts ...object) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func sortedValues(dict object) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}

type limitedBuffer struct{ text []byte }

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.text)+len(p) > maxOutput {
		return 0, errOverBudget
	}
	b.text = append(b.text, p...)
	return len(p), nil
}

package finding

import (
	"cmp"
	"fmt"
	"slices"
)

// Aside is a part of a message that is no part of its cause, such as a suggestion.
type Aside string

// varying is an argument that two overlays of one base may word differently.
type varying interface{ constant() string }

func (Aside) constant() string      { return "" }
func (r Resource) constant() string { return r.Kind }
func (p Place) constant() string    { return p.Position() + " " + p.Field }

// causeOf gives "" if no argument varies.
func causeOf(format string, args []any) string {
	var values []any
	for i, arg := range args {
		if v, ok := arg.(varying); ok {
			if values == nil {
				values = slices.Clone(args)
			}
			values[i] = v.constant()
		}
	}
	if values == nil {
		return ""
	}
	return fmt.Sprintln(format, values)
}

// identity is the same for one fault in the user's text, however many groups and roots meet it.
type identity struct {
	kind               *Kind
	cause, file, field string
	order, line        int
}

func (f Finding) identity() identity {
	if f.Once {
		return identity{kind: f.Kind, cause: f.cause}
	}
	return identity{kind: f.Kind, cause: f.cause, file: f.Resource.File, field: f.Field, order: f.Resource.Order, line: f.Line}
}

var gravity = map[Severity]int{Info: 1, Warning: 2, Error: 3}

// Merge says each thing once, at its highest severity and with all its units, and drops what is ignored.
func Merge(findings []Finding) (merged []Finding) {
	seen := make(map[identity]int, len(findings))
	for _, f := range findings {
		if f.Severity == Ignore {
			continue
		}
		i, isRepeat := seen[f.identity()]
		if !isRepeat {
			seen[f.identity()] = len(merged)
			f.Units = slices.Clip(f.Units)
			merged = append(merged, f)
			continue
		}
		units := merged[i].Units
		for _, unit := range f.Units {
			if !slices.Contains(units, unit) {
				units = append(units, unit)
			}
		}
		if gravity[f.Severity] > gravity[merged[i].Severity] {
			merged[i] = f
		}
		merged[i].Units = units
	}
	return merged
}

// InInputOrder compares findings by their resources' positions in the input.
func InInputOrder(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Resource.Order, b.Resource.Order), cmp.Compare(a.Line, b.Line))
}

// InFileOrder compares findings by file and line, for builds, whose resources are in no one order.
func InFileOrder(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Resource.File, b.Resource.File), cmp.Compare(a.Line, b.Line))
}

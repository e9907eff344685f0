package render

import (
	"strings"
	"text/template"
)

// The functions that a parsed template is made to call, since text/template has no hooks of its own.
const (
	stepHook    = "capaAnnotatorStep"
	descendHook = "capaAnnotatorDescend"
	methodHook  = "capaAnnotatorMethod"
	printHook   = "capaAnnotatorPrint"
	branchHook  = "capaAnnotatorBranch"
	rangeHook   = "capaAnnotatorRange"
)

const (
	// maxNesting bounds the blocks that are open at once. An error takes quadratic time to leave them.
	maxNesting = 500
	// maxVersionSize bounds what a version is made of. It is the only value with methods, and those cannot be wrapped.
	maxVersionSize = 1024
)

func (r *run) hooks() template.FuncMap {
	return template.FuncMap{
		stepHook: r.step, descendHook: r.descend, methodHook: r.methodOperand,
		printHook: r.printed, branchHook: r.branch, rangeHook: r.ranged,
	}
}

// step enters a block, at a depth within its own template.
func (r *run) step(cost, depth int) string {
	r.budget.spend(float64(cost))
	if r.depth+depth > maxNesting {
		panic(ErrOverBudget)
	}
	return ""
}

// descend stands before and after the call of a template.
func (r *run) descend(depth int) string {
	r.depth += depth
	return ""
}

func (r *run) methodOperand(value any) any {
	r.budget.spend(versionCost(r.measured([]any{value})))
	return value
}

// printed measures a value before the template spells it out.
func (r *run) printed(value any) any {
	r.budget.measure(value)
	return value
}

// branch is for the subject of if, with, and, and or. A variable that is all placeholder may be empty.
func (r *run) branch(value any) any {
	text, _ := value.(string)
	if !strings.HasPrefix(text, "${") || r.dialect != nil {
		return value
	}
	r.budget.measure(text)
	// A generated name is never empty, though what was computed from one may be.
	isName := strings.HasPrefix(text, "${builtin.") && r.firstUnknown == ""
	if !IsWholePlaceholder(text) || isName {
		return value
	}
	r.noteUnknown(text)
	if r.choose() {
		return ""
	}
	return value
}

// ranged measures the subject of a range, which sorts a map's keys before its first step.
func (r *run) ranged(value any) any {
	r.budget.spend(2 * r.budget.measure(value))
	if IsWholePlaceholder(value) && r.dialect == nil {
		r.noteUnknown(value.(string))
		panic(errUnknown)
	}
	return value
}

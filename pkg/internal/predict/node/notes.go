package node

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

// notes collects what was left out or assumed on the way to a node.
type notes struct {
	// kubelet tells what the node itself fills in or edits of its bootstrap data.
	kubelet *declared.Kubelet

	gaps          []Gap
	invalidPlaces []finding.Place
	assumptions   []string
	startupTaints []string
	findings      []finding.Finding
}

// gap notes once what several types of a pool may lack.
func (n *notes) gap(value, reason string) {
	if gap := (Gap{Value: value, Reason: reason}); len(n.gaps) == 0 || n.gaps[len(n.gaps)-1] != gap {
		n.gaps = append(n.gaps, gap)
	}
}

func (n *notes) assume(assumption string) {
	if assumption != "" && !slices.Contains(n.assumptions, assumption) {
		n.assumptions = append(n.assumptions, assumption)
	}
}

// unfilled records a value that is left out for being a placeholder. A `${VAR}`
// should have been expanded by now; the other forms, and a class's generated
// names, are filled in later.
func (n *notes) unfilled(what string, v declared.Value) {
	has := func(text string) bool { return strings.Contains(v.Text, text) }
	if !has("${") || has("${builtin.") || has("${COREOS_") || has("${AFTERBURN_") || has("$${") ||
		inBootstrap(v) && n.kubelet.ExpandsAtBoot {
		n.gap(what, fmt.Sprintf("%q is known only at boot", v.Text))
		return
	}
	n.gap(what, fmt.Sprintf("%q is not filled in", v.Text))
	f := finding.Placeholder.At(v.Place, "%q is not filled in, so %s is left out; expand it first", v.Text, what)
	n.findings = append(n.findings, f.With(finding.Unproven))
}

func inBootstrap(v declared.Value) bool {
	return v.Place.Resource != nil && strings.HasPrefix(v.Place.Resource.APIVersion, "bootstrap.")
}

func (n *notes) isUnfilled(v declared.Value) bool {
	return v.Placeholder() || inBootstrap(v) && n.kubelet.FillsIn(v.Text)
}

// invalid records a value that is left out for its form, which proves no fault if a boot command may rewrite it.
func (n *notes) invalid(what string, v declared.Value, reason string) {
	if n.isUnfilled(v) {
		n.unfilled(what, v)
		return
	}
	n.gap(what, fmt.Sprintf("%q %s", v.Text, reason))
	n.invalidPlaces = append(n.invalidPlaces, v.Place)
	f := finding.FieldInvalid.At(v.Place, "%s is left out: %q %s", what, v.Text, reason)
	n.findings = append(n.findings, f.With(finding.ProvenIf(!inBootstrap(v) || !n.kubelet.Rewritten)))
}

// count reads a field that holds a whole number, and records why if it cannot.
func (n *notes) count(what string, v declared.Value) (int64, bool) {
	number, ok := v.Int()
	switch {
	case v.Placeholder():
		n.unfilled(what, v)
	case !ok || number < 0:
		n.invalid(what, v, "is not a whole number")
	default:
		return int64(number), true
	}
	return 0, false
}

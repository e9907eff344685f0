package flux

import (
	"slices"
	"testing"
)

func TestEachFieldOfFluxHasOneRow(t *testing.T) {
	rows := readList(t)
	for _, v := range versions {
		for _, leaf := range v.leaves() {
			covering := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.covers(leaf) })
			if len(covering) != 1 {
				t.Errorf("%s, of %s, has %d rows in %s; it needs one", leaf, v.name, len(covering), listPath)
			}
		}
	}
}

func TestEachRowNamesAFieldOfFlux(t *testing.T) {
	for _, r := range readList(t) {
		if !slices.Contains([]string{"applied", "guarded", "inert"}, r.verdict) {
			t.Errorf("%s: %q is no verdict", r.field, r.verdict)
		}
		if want := markOf(r.field); r.mark != want {
			t.Errorf("%s is marked %q, and by Flux's types it is %q", r.field, r.mark, want)
		}
	}
}

// markOf calls a field newer if no version has it, so a misspelt row differs from its mark.
func markOf(f field) string {
	mark := "newer"
	for _, v := range versions {
		if v.kind != f.kind || !v.has(f.path) {
			continue
		}
		if !v.isBeta() {
			return ""
		}
		mark = "beta"
	}
	return mark
}

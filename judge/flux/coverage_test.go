package flux

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/flux/controllers"
	"github.com/capa-annotator/capa-annotator/judge/harness"
)

// enough is the number of seeds in which each applied field must matter. Asking costs a build, so it stops there.
const enough = 3

// coverage counts the seeds in which a field is drawn, and those in which it matters: Flux deploys other node
// groups, or none, once the field is taken away. So a product that overlooked the field would be wrong there.
type coverage struct {
	applied         []field
	drawn, mattered harness.Tally[field]
}

func newCoverage(rows []row) *coverage {
	c := &coverage{}
	for _, r := range rows {
		if r.verdict == "applied" {
			c.applied = append(c.applied, r.field)
		}
	}
	return c
}

func (c *coverage) record(t *trial) {
	for _, f := range c.applied {
		if !slices.ContainsFunc(t.repository.objects, f.isIn) {
			continue
		}
		c.drawn.Add(f)
		if c.mattered.Of(f) < enough && t.changesWithout(f) {
			c.mattered.Add(f)
		}
	}
}

func (c *coverage) report(t *testing.T) {
	for _, f := range c.applied {
		if mattered := c.mattered.Of(f); mattered < enough {
			t.Errorf("%s is applied, and mattered in %d of the %d seeds that drew it; it must in %d", f, mattered, c.drawn.Of(f), enough)
		}
	}
	rarest := slices.MinFunc(c.applied, func(a, b field) int { return cmp.Compare(c.drawn.Of(a), c.drawn.Of(b)) })
	t.Logf("%d applied fields; the rarest, %s, was drawn in %d seeds", len(c.applied), rarest, c.drawn.Of(rarest))
}

func (t *trial) changesWithout(f field) bool {
	for _, w := range t.worlds {
		flux := w.flux
		flux.Admit = f.removeFrom
		if t.summary(t.deploy(flux)) != t.summary(w.before) {
			return true
		}
	}
	return false
}

func (f field) isIn(o controllers.Object) bool {
	holders, _ := f.holdersIn(o)
	return len(holders) > 0
}

func (f field) removeFrom(o controllers.Object) {
	holders, key := f.holdersIn(o)
	for _, holder := range holders {
		delete(holder, key)
	}
}

// holdersIn gives each map of the object that holds the field, and the field's key in them.
func (f field) holdersIn(o controllers.Object) (holders []object, key string) {
	if o.GetKind() != f.kind {
		return nil, ""
	}
	reached := []object{o.Object}
	key = "spec"
	for step := range strings.SplitSeq(f.path, ".") {
		reached = mapsUnder(reached, key)
		key = step
	}
	return slices.DeleteFunc(reached, func(m object) bool { return m[key] == nil }), key
}

func mapsUnder(parents []object, key string) (children []object) {
	for _, parent := range parents {
		items, isList := parent[key].([]any)
		if !isList {
			items = []any{parent[key]}
		}
		for _, item := range items {
			if child, isMap := item.(object); isMap {
				children = append(children, child)
			}
		}
	}
	return children
}

// Package fields holds a deployer's resource against the list of the fields that we know, so that any other is a gap.
package fields

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Known is one field of a list. It has no kids if the list covers all that is below it.
type Known struct {
	kids map[string]*Known
	tags []string
}

// Parse reads rows of a kind, a dotted path, what we do with the field, and any tags. It gives a field with a kid for each kind.
func Parse(list string) *Known {
	all := &Known{}
	for line := range strings.Lines(list) {
		if columns := strings.Fields(line); columns[0] != "#" {
			all.below(columns[0] + "." + columns[1]).tags = columns[3:]
		}
	}
	return all
}

func (k *Known) below(path string) *Known {
	for step := range strings.SplitSeq(path, ".") {
		if k.kids == nil {
			k.kids = map[string]*Known{}
		}
		if k.kids[step] == nil {
			k.kids[step] = &Known{}
		}
		k = k.kids[step]
	}
	return k
}

// Kid gives nil for a key that the list lacks.
func (k *Known) Kid(key string) *Known { return k.kids[key] }

// Has reports whether the field's row has a tag.
func (k *Known) Has(tag string) bool { return slices.Contains(k.tags, tag) }

func (k *Known) nearest(key string) string {
	for _, name := range slices.Sorted(maps.Keys(k.kids)) {
		if suggest.Similar(key, name) {
			return " (did you mean " + name + "?)"
		}
	}
	return ""
}

// Checker gives Faults a gap for each field that is not understood.
type Checker struct {
	Faults *source.Faults
	// Objection says what is wrong with the value of a known field, or is "".
	Objection func(key string, known *Known, value manifest.Field) string
}

// Check takes a block, and what to call it, such as "a Kustomization's spec".
func (c Checker) Check(block manifest.Field, known *Known, name string) {
	if known.kids == nil || !block.Exists() {
		return
	}
	for _, item := range block.Items() {
		c.Check(item, known, name)
	}
	if !block.IsList() && !block.IsMap() {
		c.Faults.Lack(source.ChangesNodes, source.At(block.Place(), "this should have fields, so what it does is not known"))
	}
	for key, value := range block.Entries() {
		if value.Exists() {
			c.checkEntry(key, value, known, name+"."+key)
		}
	}
}

func (c Checker) checkEntry(key string, value manifest.Field, among *Known, name string) {
	var objection string
	if known := among.kids[key]; known == nil {
		objection = "is not known" + among.nearest(key)
	} else {
		objection = c.Objection(key, known, value)
	}
	if objection == "" {
		c.Check(value, among.kids[key], name)
		return
	}
	c.Faults.Lack(source.ChangesNodes, source.Shared(value.Place(), "%s %s, and may change a node", name, objection))
}

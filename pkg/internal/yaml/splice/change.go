package splice

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Edit changes the entries of one map or list, which is made if it is absent.
// An entry of a list goes by its index before any edit.
type Edit struct {
	manifest.Target
	Set    map[string]syntax.Node
	Remove []string
	// Append holds new items of a list.
	Append []syntax.Node
	// IsAmongValues says that its file is a chart's values, any of which may be a secret.
	IsAmongValues bool
}

// Strings gives the Set of an edit whose values are all strings.
func Strings(values map[string]string) map[string]syntax.Node {
	set := make(map[string]syntax.Node, len(values))
	for key, value := range values {
		set[key] = syntax.NewString(value)
	}
	return set
}

// change is what happens to one collection, and to those below it.
type change struct {
	set      map[string]syntax.Node
	remove   []string
	appended []syntax.Node
	below    map[string]*change
}

var noChange = &change{}

func (c *change) add(e Edit) {
	for _, step := range slices.Concat(e.Resource.Steps, e.Path) {
		if c.below == nil {
			c.below = map[string]*change{}
		}
		if c.below[step] == nil {
			c.below[step] = &change{}
		}
		c = c.below[step]
	}
	if c.set == nil {
		c.set = make(map[string]syntax.Node, len(e.Set))
	}
	maps.Copy(c.set, e.Set)
	c.remove = append(c.remove, e.Remove...)
	c.appended = append(c.appended, e.Append...)
}

func (c *change) removes(key string) bool { return slices.Contains(c.remove, key) }

// keys lists the keys that get a new value.
func (c *change) keys() []string {
	return append(slices.Sorted(maps.Keys(c.below)), slices.Sorted(maps.Keys(c.set))...)
}

// valueFor gives the new value of an entry, or nil if the change leaves it alone.
func (c *change) valueFor(key string, old *syntax.Node) *syntax.Node {
	if below := c.below[key]; below != nil {
		return new(below.appliedTo(old))
	}
	if value, ok := c.set[key]; ok {
		return new(value)
	}
	return nil
}

// appliedTo gives the intended result. old may be nil.
func (c *change) appliedTo(old *syntax.Node) syntax.Node {
	switch {
	case old != nil && old.Kind == syntax.Sequence:
		return c.appliedToItems(old.Kids)
	case c.appended != nil:
		return c.appliedToItems(nil)
	}
	n := syntax.Node{Kind: syntax.Mapping, Kids: make([]syntax.Node, 0, len(old.Entries())+2*len(c.set)+2)}
	for entry := range slices.Chunk(old.Entries(), 2) {
		if !c.removes(entry[0].Text) {
			n.Kids = append(n.Kids, entry[0], *cmp.Or(c.valueFor(entry[0].Text, &entry[1]), &entry[1]))
		}
	}
	for _, key := range c.keys() {
		if old.Get(key) == nil {
			n.Put(key, *c.valueFor(key, nil))
		}
	}
	return n
}

func (c *change) appliedToItems(items []syntax.Node) syntax.Node {
	n := syntax.Node{Kind: syntax.Sequence}
	for i := range items {
		if index := strconv.Itoa(i); !c.removes(index) {
			n.Kids = append(n.Kids, *cmp.Or(c.valueFor(index, &items[i]), &items[i]))
		}
	}
	n.Kids = append(n.Kids, c.appended...)
	return n
}

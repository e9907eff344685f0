package chart

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// template is the text of a file, or of what it defines, without its comments.
type template struct {
	file, name, text string
	// blocks are its outermost conditions and loops.
	blocks []string
}

// templates passes over a file that does not parse, which Helm reports.
func (c *Chart) templates() (all []template) {
	for _, file := range c.parts() {
		if !isTemplate(file.Name) || !mayBeRendered(file.Name) {
			continue
		}
		trees := map[string]*parse.Tree{}
		parser := parse.New(file.Name)
		parser.Mode = parse.SkipFuncCheck
		if _, err := parser.Parse(string(file.Data), "", "", trees); err != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(trees)) {
			all = append(all, templateOf(file.Name, trees[name]))
		}
	}
	return all
}

func templateOf(file string, tree *parse.Tree) template {
	t := template{file: file, name: tree.Name, text: tree.Root.String()}
	for _, node := range tree.Root.Nodes {
		if slices.Contains([]parse.NodeType{parse.NodeIf, parse.NodeRange, parse.NodeWith}, node.Type()) {
			t.blocks = append(t.blocks, node.String())
		}
	}
	return t
}

// MayGainGroups reports whether other values could give more node groups: one stands in a condition or a loop.
func (c *Chart) MayGainGroups() bool {
	all := c.templates()
	shown := showing(all, true)
	holdsGroup := func(block string) bool {
		isIncluded := func(other template) bool { return names(template{text: block}, other) }
		_, body, _ := strings.Cut(block, "}}")
		return source.TextShowsGroups([]byte(body)) || slices.ContainsFunc(shown, isIncluded)
	}
	return slices.ContainsFunc(all, func(t template) bool { return slices.ContainsFunc(t.blocks, holdsGroup) })
}

// Fixes reports whether a template gives a key a value outright, so that no values can change it.
func (c *Chart) Fixes(key, value string) bool {
	return slices.ContainsFunc(c.templates(), func(t template) bool {
		return strings.Contains(t.text, key+": "+value+"\n") || strings.Contains(t.text, key+": "+strconv.Quote(value))
	})
}

// showing leaves out a template that has only a cluster's network or its control plane, if onlyGroups is set.
func showing(all []template, onlyGroups bool) []template {
	return slices.DeleteFunc(slices.Clone(all), func(t template) bool {
		text := []byte(t.text)
		isOfCluster := !source.HasAny(text, "Machine", "Config", "Class", "topology")
		return !source.TextShowsGroups(text) || onlyGroups && isOfCluster
	})
}

// reaching gives the templates that are shown, those that include them or change the values, and all that any of these include.
// If none shows one, the groups come from the values, by way of any.
func reaching(shown, all []template) []template {
	if len(shown) == 0 {
		return all
	}
	callers := closure(shown, all, func(t, other template) bool { return names(other, t) })
	for _, t := range all {
		if changesValues().MatchString(t.text) {
			callers = append(callers, t)
		}
	}
	return closure(callers, all, includes)
}

func (t template) is(other template) bool { return t.file == other.file && t.name == other.name }

func names(t, other template) bool { return strings.Contains(t.text, strconv.Quote(other.name)) }

// includes takes a name that is worked out for that of any definition.
func includes(t, other template) bool {
	return names(t, other) || other.name != other.file && anyInclude().MatchString(t.text)
}

func closure(found, all []template, leadsTo func(t, other template) bool) []template {
	for i := 0; i < len(found); i++ {
		for _, other := range all {
			if !slices.ContainsFunc(found, other.is) && leadsTo(found[i], other) {
				found = append(found, other)
			}
		}
	}
	return found
}

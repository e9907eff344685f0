package chart

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// Needs is what some of a chart's templates ask of the cluster, which helm template makes up.
type Needs struct {
	// Lookup names a file in which they read an object, or is "".
	Lookup string
	// APIs are those that they may ask for.
	APIs []string
	// Version says that they ask for that of Kubernetes, and History whether the release is new.
	Version, History bool
}

// template is the text of a file, or of what it defines, without its comments.
type template struct{ file, name, text string }

var (
	action      = source.Pattern(`(?s)\{\{.*?\}\}`)
	quotedText  = source.Pattern("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`")
	lookupCall  = source.Pattern(`(^|[^\w.$])lookup\b`)
	tplCall     = source.Pattern(`[({|] *tpl\b|:= *tpl\b`)
	anyInclude  = source.Pattern(`\binclude +[^" ]`)
	quotedAPI   = source.Pattern(`"((?:[\w.-]+/)?v\d\w*(?:/\w+)?)"`)
	asksHistory = source.Pattern(`\.Release\.(IsUpgrade|IsInstall|Revision)`)
)

// Needs goes by the templates that can go into a node group. So a Secret that looks up its own password is no matter.
// Where one of those calls tpl, so can the values and any other file.
func (c *Chart) Needs(values []byte) Needs {
	all := c.templates()
	reached := reaching(all)
	if !slices.ContainsFunc(reached, func(t template) bool { return tplCall().MatchString(t.text) }) {
		return needsOf(reached)
	}
	reached = append(reached, template{file: "its values", text: string(values)})
	for _, file := range c.parts() {
		if !isTemplate(file.Name) && mayBeRendered(file.Name) {
			reached = append(reached, template{file: file.Name, text: string(file.Data)})
		}
	}
	return needsOf(closure(reached, all, includes))
}

// NeedsBehind goes by the templates that a failure names, and those that they include.
func (c *Chart) NeedsBehind(err error) Needs {
	failure, isHelms := errors.AsType[helmError](err)
	if !isHelms {
		return Needs{}
	}
	all := c.templates()
	isUnnamed := func(t template) bool { return t.name != t.file || !strings.Contains(failure.whole, "/"+t.file+":") }
	return needsOf(closure(slices.DeleteFunc(slices.Clone(all), isUnnamed), all, includes))
}

// IsEmpty reports whether the templates come out the same in any cluster.
func (n Needs) IsEmpty() bool { return n.Lookup == "" && n.APIs == nil && !n.Version && !n.History }

func needsOf(templates []template) (needs Needs) {
	for _, t := range templates {
		actions := strings.Join(action().FindAllString(t.text, -1), "")
		if needs.Lookup == "" && lookupCall().MatchString(quotedText().ReplaceAllString(actions, "")) {
			needs.Lookup = t.file
		}
		if strings.Contains(actions, ".APIVersions") {
			for _, match := range quotedAPI().FindAllStringSubmatch(actions, -1) {
				needs.APIs = append(needs.APIs, match[1])
			}
		}
		needs.Version = needs.Version || strings.Contains(actions, ".KubeVersion")
		needs.History = needs.History || asksHistory().MatchString(actions)
	}
	return needs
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
			all = append(all, template{file: file.Name, name: name, text: trees[name].Root.String()})
		}
	}
	return all
}

// reaching gives the templates that show a group, those that include them, and all that any of these include.
// If none shows one, the groups come from the values, by way of any.
func reaching(all []template) []template {
	shown := slices.DeleteFunc(slices.Clone(all), func(t template) bool { return !source.TextShowsGroups([]byte(t.text)) })
	if len(shown) == 0 {
		return all
	}
	callers := closure(shown, all, func(t, other template) bool { return names(other, t) })
	return closure(callers, all, includes)
}

func names(t, other template) bool { return strings.Contains(t.text, strconv.Quote(other.name)) }

// includes takes a name that is worked out for that of any definition.
func includes(t, other template) bool {
	return names(t, other) || other.name != other.file && anyInclude().MatchString(t.text)
}

func closure(found, all []template, leadsTo func(t, other template) bool) []template {
	for i := 0; i < len(found); i++ {
		for _, other := range all {
			if !slices.Contains(found, other) && leadsTo(found[i], other) {
				found = append(found, other)
			}
		}
	}
	return found
}

package chart

import (
	"errors"
	"slices"
	"strings"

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
	// ChartVersion says that they use the chart's own, and Chance a value that is new each time.
	ChartVersion, Chance bool

	actions []string
}

var (
	action        = source.Pattern(`(?s)\{\{.*?\}\}`)
	quotedText    = source.Pattern("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`")
	lookupCall    = source.Pattern(`(^|[^\w.$])lookup\b`)
	tplCall       = source.Pattern(`[({|] *tpl\b|:= *tpl\b`)
	anyInclude    = source.Pattern(`\binclude +[^" ]`)
	quotedAPI     = source.Pattern(`"((?:[\w.-]+/)?v\d\w*(?:/\w+)?)"`)
	byChance      = source.Pattern(`[({| ](rand\w+|uuidv4|now)\b`)
	changesValues = source.Pattern(`\b(set|unset|(must)?[mM]erge\w*) +\(?\$?\.Values`)
	asksHistory   = source.Pattern(`\.Release\.(IsUpgrade|IsInstall|Revision)`)
)

// Needs goes by the templates that can go into a node group. So a Secret that looks up its own password is no matter.
func (c *Chart) Needs(values []byte) Needs {
	all := c.templates()
	needs := needsOf(c.withTpl(reaching(showing(all, false), all), all, values))
	needs.actions = needsOf(c.withTpl(reaching(showing(all, true), all), all, values)).actions
	return needs
}

// withTpl adds the values and the other files, if a template that is reached calls tpl.
func (c *Chart) withTpl(reached, all []template, values []byte) []template {
	if !slices.ContainsFunc(reached, func(t template) bool { return tplCall().MatchString(t.text) }) {
		return reached
	}
	reached = append(reached, template{file: "its values", text: string(values)})
	for _, file := range c.parts() {
		if !isTemplate(file.Name) && mayBeRendered(file.Name) {
			reached = append(reached, template{file: file.Name, text: string(file.Data)})
		}
	}
	return closure(reached, all, includes)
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

// AsksBeyondAPIs reports whether the templates ask the cluster for what no flag of Helm's can settle.
func (n Needs) AsksBeyondAPIs() bool { return n.Lookup != "" || n.Version || n.History }

func needsOf(templates []template) (needs Needs) {
	for _, t := range templates {
		each := action().FindAllString(t.text, -1)
		needs.actions = append(needs.actions, each...)
		actions := strings.Join(each, "")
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
		needs.ChartVersion = needs.ChartVersion || strings.Contains(actions, ".Chart.Version")
		needs.Chance = needs.Chance || byChance().MatchString(actions)
	}
	return needs
}

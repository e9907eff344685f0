package argo

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// parameter is a value on Helm's command line, and the field that gives it.
type parameter struct {
	chart.Setting
	at manifest.Field
}

// parameters has the last of each name and flag, in the order in which Helm applies the flags.
func (o *origin) parameters() (all []parameter) {
	add := func(p parameter) {
		isReplaced := func(other parameter) bool { return other.Flag == p.Flag && other.Key == p.Key }
		all = append(slices.DeleteFunc(all, isReplaced), p)
	}
	for _, flag := range []string{"--set", "--set-string"} {
		for _, item := range o.settings.get(helmType, "parameters").items() {
			if item.get("forceString").isOn() == (flag == "--set-string") {
				value := item.get("value")
				given := chart.Setting{Flag: flag, Key: item.get("name").text(), Text: withCommasEscaped(o.expand(value.text()))}
				add(parameter{Setting: given, at: value.field()})
			}
		}
	}
	for _, item := range o.settings.get(helmType, "fileParameters").items() {
		entry := item.get("path").field().Or(item.field())
		path := o.pathOf(entry)
		if path == "" {
			continue
		}
		text, err := o.tree().Read(path)
		if err != nil {
			o.Fail(entry.Place(), "the file %s cannot be read: %v", entry.Text(), err)
		}
		o.reads = append(o.reads, path)
		add(parameter{Setting: chart.Setting{Flag: chart.SetFile, Key: item.get("name").text(), Text: string(text)}, at: entry})
	}
	return all
}

// withCommasEscaped leaves a list in braces alone, and a comma that is escaped already.
func withCommasEscaped(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.NewReplacer(`\,`, `\,`, `,`, `\,`).Replace(value)
}

package argo

import (
	"regexp"
	"slices"
	"strings"
)

// expression is what keeps the values in a set's template from being YAML.
var expression = regexp.MustCompile(`\{\{([^{}]*)\}\}`)

// usersPart gives each build without what the product may change.
func (d deployment) usersPart() map[string]object {
	parts := map[string]object{}
	for name, b := range d.built {
		parts[name] = object{}
		for key, o := range b {
			parts[name][key] = withoutOurs(o)
		}
	}
	return parts
}

// withoutOurs leaves out the figures, the record, our patches in an Application, and whatever is empty then.
func withoutOurs(value any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for key, child := range value {
			if text, isText := child.(string); isText && key == "values" {
				child = parsed("%s", expression.ReplaceAllString(text, "($1)"))
			}
			if list, isList := child.([]any); isList && key == "patches" {
				child = slices.DeleteFunc(slices.Clone(list), isOurPatch)
			}
			if child = withoutOurs(child); child != nil && !isFigure(key) && key != record {
				kept[key] = child
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case []any:
		if len(value) == 0 {
			return nil
		}
		var kept []any
		for _, item := range value {
			kept = append(kept, withoutOurs(item))
		}
		return kept
	}
	return value
}

// isOurPatch can go by the name, which no patch of the generator has.
func isOurPatch(patch any) bool { return strings.Contains(jsonOf(patch), "capa-annotator") }

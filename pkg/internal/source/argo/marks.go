package argo

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// All of a set's Applications have the template's patches. So the first of ours marks the groups with the Application's name,
// each of the next selects the names that it is for, and the last removes the mark.

const markKey = "capa-annotator.io/application"

const (
	marking = source.Marker + "apiVersion: v1\nkind: Any\nmetadata:\n  name: any\n  annotations:\n    " + markKey + ": \"%s\"\n"
	// A merge would leave the text null.
	unmarking = source.Marker + "- op: remove\n  path: /metadata/annotations/capa-annotator.io~1application\n"
)

var (
	markedName = source.Pattern(`(?s)\n    ` + regexp.QuoteMeta(markKey) + `: "(.*)"\n$`)
	selection  = source.Pattern(`,?` + regexp.QuoteMeta(markKey) + ` in \(([^)]*)\)$`)
)

// markIn gives the name that a patch marks with, or "".
func markIn(patch string) string {
	if !source.IsGeneratedText(patch) {
		return ""
	}
	if match := markedName().FindStringSubmatch(patch); match != nil {
		return match[1]
	}
	return ""
}

func isUnmarking(patch string) bool { return patch == unmarking }

// selecting gives the entries of a template in which each Application has its parts.
func selecting(wanted map[string][]source.Part, nameTemplate string) []source.Part {
	namesOf := map[source.Part][]string{}
	var groups, kinds []string
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		for _, part := range wanted[name] {
			namesOf[part] = append(namesOf[part], name)
			groups = append(groups, part.Target.Group)
			kinds = append(kinds, part.Target.Kind)
		}
	}
	if len(namesOf) == 0 {
		return nil
	}
	var selected []source.Part
	for part, names := range namesOf {
		selected = append(selected, selectedFor(part, names...))
	}
	anyOf := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "|")
	}
	mark := source.Part{Text: fmt.Sprintf(marking, nameTemplate), Target: source.Selector{Group: anyOf(groups), Kind: anyOf(kinds)}}
	unmark := source.Part{Text: unmarking, Target: mark.Target}
	unmark.Target.AnnotationSelector = markKey
	return slices.Concat([]source.Part{mark}, inOrder(selected), []source.Part{unmark})
}

func selectedFor(part source.Part, names ...string) source.Part {
	term := markKey + " in (" + strings.Join(names, ",") + ")"
	part.Target.AnnotationSelector = strings.TrimPrefix(part.Target.AnnotationSelector+","+term, ",")
	return part
}

// bySelection undoes [selecting].
func bySelection(entries []source.Part) map[string][]source.Part {
	parts := map[string][]source.Part{}
	for _, entry := range entries {
		part, names := withoutSelection(entry)
		for _, name := range names {
			parts[name] = append(parts[name], part)
		}
	}
	return parts
}

func withoutSelection(entry source.Part) (part source.Part, names []string) {
	match := selection().FindStringSubmatch(entry.Target.AnnotationSelector)
	if match == nil {
		return entry, nil
	}
	entry.Target.AnnotationSelector = strings.TrimSuffix(entry.Target.AnnotationSelector, match[0])
	return entry, strings.Split(strings.ReplaceAll(match[1], " ", ""), ",")
}

// unselected is for parts that a build has kept as they stood, since their groups are out of sight.
func unselected(kept []source.Part) (parts []source.Part) {
	for _, entry := range kept {
		if markIn(entry.Text) == "" && !isUnmarking(entry.Text) {
			part, _ := withoutSelection(entry)
			parts = append(parts, part)
		}
	}
	return parts
}

// obstacleToMark says why a template cannot keep some parts for one source of one Application, or is nil.
func (s *set) obstacleToMark(o *origin, parts []source.Part) error {
	hasAction := func(p source.Part) bool { return strings.Contains(p.Text, "{{") }
	switch {
	case len(s.nameTemplates) > 1:
		return errors.New("the set's generators each name their Applications in their own way; give the name in the set's template alone")
	case s.heir.Exists():
		return fmt.Errorf("Argo CD would complete the patch at %s from it; %s", s.heir.Place().Position(), spellOut) //nolint:staticcheck // a name
	case len(validation.IsValidLabelValue(o.resource.Name)) > 0:
		return errors.New("a patch can select only an Application whose name has at most 63 characters")
	case slices.ContainsFunc(parts, hasAction):
		return errors.New("the annotations have a {{ in them, which the set would fill in")
	case o.field.Get(kustomizeType).Len() == 0 && (s.hasOtherTypes || s.isIncomplete):
		return errors.New("a patch in the template would make kustomize build all of the set's Applications; give those that it does not build a set of their own")
	}
	return nil
}

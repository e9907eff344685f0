package chart

import (
	"path"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// Signs is what the text of a chart, with its dependencies, shows without being rendered.
type Signs struct {
	// Groups says that it could give a node group, and IsWanted anything else of use.
	Groups, IsWanted bool
	// Makes has a part of the name of each ConfigMap and Secret, unless that comes from the release's.
	Makes []string
	// Covers has the paths of its metadata files.
	Covers []string
}

var (
	dataKind    = source.Pattern(`(?m)^kind: *["']?(ConfigMap|Secret)\b`)
	literalName = source.Pattern(`(?m)^  name: *["']?(?:\{\{[^}]*\}\})?([\w.-]+)`)
)

// SignsOf reads each chart once.
func (r Renderer) SignsOf(c *Chart) Signs {
	return r.Outputs.signs.Get(c, func(*Chart) (signs Signs) {
		for _, file := range r.Whole(c).parts() {
			if path.Base(file.Name) == Metadata {
				signs.Covers = append(signs.Covers, source.RealPath(file.Path))
			}
			if !mayBeRendered(file.Name) {
				continue
			}
			signs.Groups = signs.Groups || showsGroups(file)
			signs.IsWanted = signs.IsWanted || r.Wants.In(file.Data)
			if dataKind().Match(file.Data) {
				signs.Makes = append(signs.Makes, c.Identity().Name)
				for _, match := range literalName().FindAllSubmatch(file.Data, -1) {
					signs.Makes = append(signs.Makes, string(match[1]))
				}
			}
		}
		return signs
	})
}

// Note adds what a chart shows, as one release of it, to a root's outline.
func (s Signs) Note(outline *source.Outline, release string) {
	outline.MentionsGroups = outline.MentionsGroups || s.Groups
	outline.IsIdle = outline.IsIdle && !s.Groups && !s.IsWanted
	outline.Covers = append(outline.Covers, s.Covers...)
	if s.Makes != nil {
		outline.Makes = slices.Concat(outline.Makes, s.Makes, []string{release})
	}
}

func showsGroups(file File) bool {
	if path.Base(file.Name) == Defaults {
		return source.ValuesShowGroups(file.Data)
	}
	return source.TextShowsGroups(file.Data)
}

// mayBeRendered leaves out a chart's manual, its tests and its CRDs. A template may read any other file.
func mayBeRendered(name string) bool {
	if isTemplate(name) {
		return path.Base(name) != "NOTES.txt"
	}
	isAside := func(folder string) bool {
		return slices.Contains([]string{"crds", "ci", "tests", "test", "examples", "docs"}, folder)
	}
	isManifest := slices.Contains([]string{".yaml", ".yml", ".tpl"}, path.Ext(name))
	return isManifest && !slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isAside)
}

func isTemplate(name string) bool { return strings.Contains("/"+name, "/templates/") }

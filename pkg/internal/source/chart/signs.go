package chart

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// Signs is what the text of a chart, with its dependencies, shows without being rendered.
type Signs struct {
	// Groups says that it could give a node group, or have one patched. IsWanted says that of anything else of use.
	Groups, IsWanted bool
	// Covers has the paths of its metadata files.
	Covers []string

	// Paths are those that a deployer's resource in its output may name.
	Paths []string
	// defaults has the paths of its own values files.
	defaults []string
	// deploys says that it could give a deployer's resource.
	deploys bool
	// makes has a part of the name of each ConfigMap and Secret, unless that comes from the release's or from the values.
	makes    []string
	makesAny bool
	// unseen has the dependencies that are not in the repository.
	unseen []string
}

var (
	dataKind    = source.Pattern(`(?m)^kind: *["']?(ConfigMap|Secret)\b`)
	literalName = source.Pattern(`(?m)^  name: *["']?(?:\{\{[^}]*\}\})?([\w.-]+)`)
	madeName    = source.Pattern(`\bname: *["']?\{\{`)
)

// SignsOf reads each chart once.
func (r Renderer) SignsOf(c *Chart) Signs {
	return r.Outputs.signs.Get(c, func(*Chart) (signs Signs) {
		whole := r.Whole(c)
		for _, d := range whole.Unvendored() {
			signs.unseen = append(signs.unseen, d.Name)
		}
		showsPatch := false
		for _, file := range whole.parts() {
			if path.Base(file.Name) == Metadata {
				signs.Covers = append(signs.Covers, source.RealPath(file.Path))
			}
			if path.Base(file.Name) == Defaults {
				signs.defaults = append(signs.defaults, source.RealPath(file.Path))
			}
			if mayBeRendered(file.Name) {
				signs.Groups = signs.Groups || showsGroups(file)
				signs.deploys = signs.deploys || r.Deploys(file.Data)
				signs.IsWanted = signs.IsWanted || r.Wants.In(file.Data)
				showsPatch = showsPatch || source.PatchShowsGroups(file.Data)
				signs.takeData(c, file)
			}
		}
		signs.Groups = signs.Groups || signs.deploys && showsPatch
		for _, file := range whole.parts() {
			signs.takePaths(file.Data)
		}
		return signs
	})
}

func (s *Signs) takeData(c *Chart, file File) {
	if !dataKind().Match(file.Data) {
		return
	}
	s.makes = append(s.makes, c.Identity().Name)
	for _, match := range literalName().FindAllSubmatch(file.Data, -1) {
		s.makes = append(s.makes, string(match[1]))
	}
	s.makesAny = s.makesAny || source.HasAny(file.Data, "ConfigMap") && madeName().Match(file.Data)
}

// TakeValues adds what some values for the chart show.
func (s *Signs) TakeValues(text []byte) {
	s.Groups = s.Groups || source.ValuesShowGroups(text) || s.deploys && source.PatchShowsGroups(text)
	s.takePaths(text)
}

var pathValue = source.Pattern(`\bpath"?: *["']?(?:\./)?(\w[\w./-]*)`)

func (s *Signs) takePaths(text []byte) {
	if !s.deploys {
		return
	}
	for _, match := range pathValue().FindAllSubmatch(text, -1) {
		s.Paths = append(slices.Clip(s.Paths), string(match[1]))
	}
}

// Note adds what a chart shows, as one release of it, to the outline of the root that names it at a place.
func (s Signs) Note(outline *source.Outline, release string, at finding.Place) {
	outline.MentionsGroups = outline.MentionsGroups || s.Groups
	outline.IsIdle = outline.IsIdle && !s.Groups && !s.IsWanted
	outline.Covers = append(outline.Covers, s.Covers...)
	outline.Values = append(outline.Values, s.defaults...)
	outline.MakesAny = outline.MakesAny || s.makesAny
	if s.makes != nil {
		outline.Makes = slices.Concat(outline.Makes, s.makes, []string{cmp.Or(release, "release-name")})
	}
	for _, name := range s.unseen {
		outline.Foreseen.Lack(source.HidesResources, source.Shared(at, "the dependency %s of its chart is not in this repository", name))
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
	isManual := strings.Contains(path.Base(name), ".md") || path.Base(name) == schemaFile
	return !isManual && !slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isAside)
}

func isTemplate(name string) bool { return strings.Contains("/"+name, "/templates/") }

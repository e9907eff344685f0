package argo

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

var (
	blankAction = source.Pattern(`(?m)^[ \t` + wildcard + `]*\n?$`)
	sourceKey   = source.Pattern(`\bsource(s|Hydrator)?"?:`)
)

// withTemplatePatch lays a guess at the set's templatePatch over a spec. isBlind says that the patch may set a source, and cannot be read.
func (f *filler) withTemplatePatch(spec syntax.Node, patch string) (patched syntax.Node, isBlind bool) {
	text, _ := f.text(patch) // a guess does not fail
	file, err := manifest.Parse("", []byte(blankAction().ReplaceAllString(text, "")))
	if err != nil {
		return spec, sourceKey().MatchString(text)
	}
	documents := documentsIn(file)
	if len(documents) == 0 {
		return spec, strings.Contains(text, wildcard) && !strings.Contains(patch, ":")
	}
	return overlaid(documents[0].Get("spec").Node(), &spec), false
}

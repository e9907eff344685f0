package argo

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

var (
	blankAction = source.Pattern(`(?m)^[ \t` + wildcard + `]*\n?$`)
	// maySetSource matches its key, or an action that gives all of the spec or of the patch.
	maySetSource = source.Pattern(`\bsource(s|Hydrator)?"?:|(\A|\bspec"?:)\s*\{\{-?\s*(\.|\$|to)`)
)

// withTemplatePatch lays a guess at the set's templatePatch over a spec. isBlind says that the patch may set a source in other ways too.
func (f *filler) withTemplatePatch(spec syntax.Node, patch string) (patched syntax.Node, isBlind bool) {
	text, isWhole := f.guess(patch)
	file, err := manifest.Parse("", []byte(blankAction().ReplaceAllString(text, "")))
	isBlind = (!isWhole || err != nil) && maySetSource().MatchString(patch)
	if err != nil {
		return spec, isBlind
	}
	documents := documentsIn(file)
	if len(documents) == 0 {
		return spec, isBlind
	}
	return overlaid(documents[0].Get("spec").Node(), &spec), isBlind
}

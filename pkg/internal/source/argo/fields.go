package argo

import (
	_ "embed"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/fields"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

//go:embed fields.tsv
var fieldList string

var knownFields = sync.OnceValue(func() *fields.Known { return fields.Parse(fieldList) })

// The list's kinds for the blocks that stand in several places.
const sourceKind, generatorKind = "Source", "Generator"

// checkFields gives a gap for each field of a block that is not in the list, or has another shape.
func checkFields(faults *source.Faults, block manifest.Field, kind, name string) {
	fields.Checker{Faults: faults, Objection: objectionTo}.Check(block, knownFields().Kid(kind), name)
}

func objectionTo(_ string, known *fields.Known, value manifest.Field) string {
	_, isFlag := value.Bool()
	switch {
	case known.Has("text") && (value.IsMap() || value.IsList()):
		return "should be text"
	case known.Has("flag") && (!isFlag || value.IsString()):
		return "should be true or false"
	case known.Has("list") && !value.IsList():
		return "should be a list"
	case known.Has("map") && !value.IsMap():
		return "should be a mapping"
	}
	return ""
}

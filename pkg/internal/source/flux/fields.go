package flux

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/fields"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

//go:embed fields.tsv
var fieldList string

var knownFields = sync.OnceValue(func() *fields.Known { return fields.Parse(fieldList) })

// IsBeta reports whether a resource is of a version from before Flux's APIs were stable.
func IsBeta(r *manifest.Resource) bool { return strings.Contains(r.APIVersion, "beta") }

// CheckFields gives the object a gap for each field, in its own spec or that of a source, which is not in the list.
func (o *Object) CheckFields(r *manifest.Resource) {
	checker := fields.Checker{Faults: &o.Faults, Objection: objectionTo}
	checker.Check(r.Get("spec"), knownFields().Kid(r.Kind), "a "+r.Kind+"'s spec")
}

// selecting are the fields that say what else is read or patched. In any other, a variable shows in the build.
var selecting = []string{"components", "target", "substituteFrom", "valuesFrom", "valuesFiles", "valuesFile", "sparseCheckout"}

func isVariable(text string) bool { return strings.Contains(text, "${") }

func objectionTo(key string, known *fields.Known, value manifest.Field) string {
	switch {
	case known.Has("beta") && !IsBeta(value.Resource()):
		return "is only in Flux's beta versions"
	case slices.Contains(selecting, key) && value.Contains(isVariable):
		return "has a variable with no known value"
	}
	return ""
}

package flux

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

//go:embed fields.tsv
var fieldList string

// knownField is one of a spec. It has no kids if the list covers all that is below it.
type knownField struct {
	kids     map[string]*knownField
	onlyBeta bool
}

// knownFields has a kid for each kind.
var knownFields = sync.OnceValue(func() *knownField {
	all := &knownField{}
	for line := range strings.Lines(fieldList) {
		if columns := strings.Fields(line); columns[0] != "#" {
			all.below(columns[0] + "." + columns[1]).onlyBeta = slices.Contains(columns[2:], "beta")
		}
	}
	return all
})

func (k *knownField) below(path string) *knownField {
	for step := range strings.SplitSeq(path, ".") {
		if k.kids == nil {
			k.kids = map[string]*knownField{}
		}
		if k.kids[step] == nil {
			k.kids[step] = &knownField{}
		}
		k = k.kids[step]
	}
	return k
}

// IsBeta reports whether a resource is of a version from before Flux's APIs were stable.
func IsBeta(r *manifest.Resource) bool { return strings.Contains(r.APIVersion, "beta") }

// CheckFields gives the object a gap for each field, in its own spec or that of a source, which is not in the list.
func (o *Object) CheckFields(r *manifest.Resource) {
	o.checkField(r.Get("spec"), knownFields().kids[r.Kind], r.Kind+"'s spec")
}

// selecting are the fields that say what else is read or patched. In any other, a variable shows in the build.
var selecting = []string{"components", "target", "substituteFrom", "valuesFrom", "valuesFiles", "valuesFile", "sparseCheckout"}

func isVariable(text string) bool { return strings.Contains(text, "${") }

func (o *Object) checkField(field manifest.Field, known *knownField, name string) {
	if known.kids == nil || !field.Exists() {
		return
	}
	for _, item := range field.Items() {
		o.checkField(item, known, name)
	}
	if !field.IsList() && !field.IsMap() {
		o.Faults.Lack(source.ChangesNodes, source.At(field.Place(), "this should have fields, so what it does is not known"))
	}
	for key, value := range field.Entries() {
		switch kid := known.kids[key]; {
		case !value.Exists():
		case kid == nil:
			o.refuseField(value, name+"."+key, "is not known"+nearestField(key, known))
		case kid.onlyBeta && !IsBeta(field.Resource()):
			o.refuseField(value, name+"."+key, "is only in Flux's beta versions")
		case slices.Contains(selecting, key) && value.Contains(isVariable):
			o.refuseField(value, name+"."+key, "has a variable with no known value")
		default:
			o.checkField(value, kid, name+"."+key)
		}
	}
}

func (o *Object) refuseField(field manifest.Field, name, why string) {
	o.Faults.Lack(source.ChangesNodes, source.Shared(field.Place(), "a %s %s, and may change a node", name, why))
}

func nearestField(key string, among *knownField) string {
	for _, name := range slices.Sorted(maps.Keys(among.kids)) {
		if suggest.Similar(key, name) {
			return " (did you mean " + name + "?)"
		}
	}
	return ""
}

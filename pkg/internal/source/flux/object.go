package flux

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Setting is what all of Flux's deployers work with.
type Setting struct {
	Builder *kustomize.Builder
	// Vars stand in for the variables that the repository gives no value.
	Vars      variable.Values
	Artifacts *Artifacts
}

// Object is a resource that one of Flux's controllers acts on. It collects the faults that are met in reading it.
type Object struct {
	source.Declaration
	Setting
	Faults source.Faults
}

// Spec is the object's.
func (o *Object) Spec() manifest.Field { return o.Resource.Get("spec") }

// Outline has what any root of the object has.
func (o *Object) Outline() source.Outline {
	outline := source.Outline{
		Name:  o.Resource.String(),
		Place: o.Resource.Root().Place(),
		Host:  o.Resource.InFile().Root().Place().String(),
	}
	if config := o.Spec().Get("kubeConfig"); config.Exists() {
		secret := config.Get("secretRef").Or(config.Get("configMapRef"))
		outline.Destination = o.Resource.Namespace + "/" + secret.Get("name").Text()
	}
	return outline
}

package argo

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// application is one that a file has, or that a set makes.
type application struct {
	*object
	resource *manifest.Resource
	// specs are the blocks in the object's file that its spec comes from, the strongest first.
	specs []manifest.Target
	// template and row are what a set has made it from. The template is nil for any other.
	template *template
	row      row
}

func (a *application) spec() manifest.Field { return a.resource.Get("spec") }

// root has a part for each source that builds something.
func (a *application) root() *root {
	r := &root{application: a, builds: map[*source.Draft][]source.Output{}}
	if a.template != nil {
		r.faults.Include(a.template.faults)
	}
	checkFields(&r.faults, a.spec(), Kind, "an Application's spec")
	origins := a.origins()
	if origins == nil {
		r.faults.Fail(a.spec().Place(), "it has no source")
	}
	for _, o := range origins {
		r.parts = append(r.parts, o.parts()...)
	}
	return r
}

// origins takes a hydrator's dry source, since what the hydrator commits is the build of that.
func (a *application) origins() (origins []*origin) {
	spec := a.spec()
	switch {
	case spec.Get("sourceHydrator").Exists():
		return []*origin{{application: a, field: spec.Get("sourceHydrator", "drySource"), steps: []string{"sourceHydrator", "drySource"}}}
	case len(spec.Get("sources").Items()) == 0:
		if spec.Get("source").Exists() {
			return []*origin{{application: a, field: spec.Get("source"), steps: []string{"source"}}}
		}
		return nil
	}
	for i, field := range spec.Get("sources").Items() {
		origins = append(origins, &origin{application: a, field: field, steps: []string{"sources", strconv.Itoa(i)}})
	}
	return origins
}

func (a *application) namespace() string { return a.spec().Get("destination", "namespace").Text() }

// destination is "" for the cluster that Argo CD runs in.
func (a *application) destination() string {
	to := a.spec().Get("destination")
	name := cmp.Or(to.Get("name").Text(), strings.TrimSuffix(to.Get("server").Text(), "/"))
	if name == "in-cluster" || name == "https://kubernetes.default.svc" {
		return ""
	}
	return cmp.Or(strings.TrimSuffix(source.ShownURL(name), "/"), name)
}

// retrace leads from a value in a set's template to the generator's own line for it.
func (a *application) retrace(setter manifest.Field) manifest.Field {
	if a.template == nil || !setter.Exists() || setter.Place().Resource.File != a.resource.File {
		return setter
	}
	return a.row.fieldWith(setter.Text()).Or(setter)
}

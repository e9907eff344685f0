package argo

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// deployment is what Argo CD makes of a commit.
type deployment struct {
	built   map[string]build  // by the Application's name
	refused map[string]string // why, by the name of the Application or the set
}

// build is the resources of one Application, by kind, namespace and name.
type build map[string]object

func (b build) objects() (objects []object) {
	for _, key := range slices.Sorted(maps.Keys(b)) {
		objects = append(objects, b[key])
	}
	return objects
}

func (d deployment) names() []string { return slices.Sorted(maps.Keys(d.built)) }

// deploy commits the checkout, applies the files in bootstrap/, and then each Application and set that those lead to.
func (a *argoCD) deploy(t *testing.T, c checkout) deployment {
	c.commit(t)
	d := deployment{built: map[string]build{}, refused: map[string]string{}}
	var waiting []object
	files := c.read(t)
	for _, path := range files.paths() {
		if strings.HasPrefix(path, bootstrap+"/") {
			waiting = append(waiting, objectsIn(files[path])...)
		}
	}
	for len(waiting) > 0 {
		next := waiting[0]
		made, err := a.reconcile(t, next, d)
		if err != nil {
			d.refused[nameOf(next)] = err.Error()
		}
		waiting = append(waiting[1:], made...)
	}
	return d
}

func (a *argoCD) reconcile(t *testing.T, o object, d deployment) (made []object, err error) {
	switch o["kind"] {
	case "ApplicationSet":
		return a.generate(t, o)
	case "Application":
		if d.built[nameOf(o)] != nil {
			t.Fatalf("two Applications are named %s", nameOf(o))
		}
		manifests, err := a.manifests(t, o)
		if err != nil {
			return nil, err
		}
		d.built[nameOf(o)] = asApplied(manifests, textAt(o, "spec", "destination", "namespace"))
		return d.built[nameOf(o)].objects(), nil
	}
	return nil, nil
}

// asApplied stands in for the application controller: a resource with no namespace gets the destination's,
// and of two with one name the last stays.
func asApplied(manifests []object, destination string) build {
	b := build{}
	for _, o := range manifests {
		if textAt(o, "metadata", "namespace") == "" {
			under(o, "metadata")["namespace"] = destination
		}
		b[idOf(o)] = o
	}
	return b
}

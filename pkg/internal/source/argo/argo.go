// Package argo is the deployer of Argo CD's Applications and ApplicationSets. An Application is a root,
// whether a file has it or a set makes it, and each of its sources is built as a part of that.
package argo

import (
	"errors"
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// The resources that this deployer builds.
const (
	Group   = "argoproj.io"
	Kind    = "Application"
	SetKind = "ApplicationSet"
)

// Deployer builds the Applications of one repository.
type Deployer struct {
	Builder *kustomize.Builder
	// Vars stand in for the variables that the repository gives no value.
	Vars variable.Values
	// OwnURLs gives those that other deployers know the repository by.
	OwnURLs func(source.Evidence) []string
	Record  Record

	notable     parallel.Memo[string, bool]
	listings    parallel.Memo[string, *listing]
	valuesFiles parallel.Memo[*manifest.File, *valuesLayer]
}

// Roots gives one for an Application. For a set, it gives one for each Application, and one for those that are not known.
func (d *Deployer) Roots(declaration source.Declaration) []source.Root {
	r := declaration.Resource
	if r == nil || r.Group != Group {
		return nil
	}
	o := &object{Deployer: d, Declaration: declaration, ownerships: map[string]source.Ownership{}}
	switch r.Kind {
	case Kind:
		a := &application{object: o, resource: r, specs: []manifest.Target{o.written("spec")}}
		return []source.Root{a.root()}
	case SetKind:
		return rootsOfSet(o)
	}
	return nil
}

// object is an Application or a set, as the cluster has it.
type object struct {
	*Deployer
	source.Declaration
	// ownerships has the verdict on each URL.
	ownerships map[string]source.Ownership
}

func (o *object) tree() *source.Tree { return o.Builder.Tree }

// written gives a place in the object as its file has it.
func (o *object) written(steps ...string) manifest.Target {
	return manifest.Target{Resource: o.Resource.InFile(), Path: steps}
}

// obstacleAt says why nothing may be written in a block, or is nil.
func (o *object) obstacleAt(block manifest.Target) error {
	file := block.Resource.Source
	switch {
	case block.Resource.Template != "" && file.Path == "":
		return fmt.Errorf("the chart's template %s makes this Application, so nothing can be kept in it", block.Resource.File)
	case !o.tree().IsInput(file):
		return o.tree().Unreached(file, block.Resource.File)
	case !block.Exists() || !block.Field().IsMap():
		return errors.New("a patch gives this Application its source, and its file has none to keep ours in")
	}
	return o.tree().Protection(file)
}

// nameOf is the same for one place in every build.
func nameOf(at manifest.Target) string {
	return at.Resource.Root().Place().String() + manifest.Pointer(at.Path...)
}

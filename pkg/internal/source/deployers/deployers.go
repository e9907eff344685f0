// Package deployers lists the deployers. A new one is a package that implements
// [source.Deployer], and a line in each list here.
package deployers

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/flux"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/helm"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// API is a deployer's API group.
type API struct {
	Deployer, Group string
	// Domain is shared by all of the deployer's groups.
	Domain string
	// Kinds are all that the group has, so that any other is a mistake.
	Kinds []string
}

// APIs are the groups whose resources may have a deployer build something.
var APIs = []API{
	{Deployer: "Flux", Group: flux.Group, Domain: flux.Domain, Kinds: []string{flux.Kind}},
	{Deployer: "Flux", Group: helm.Group, Domain: flux.Domain, Kinds: []string{helm.Kind}},
}

// APIOf gives nil for a resource of no deployer.
func APIOf(r *manifest.Resource) *API {
	for i := range APIs {
		if APIs[i].Group == r.Group {
			return &APIs[i]
		}
	}
	return nil
}

// Options say how to build.
type Options struct {
	// Helm allows running helm template.
	Helm bool
	// Vars stand in for the variables that the repository gives no value.
	Vars variable.Values
	// Wants says which roots with no node group are worth building.
	Wants source.Wants
}

// For gives every deployer, at work on one repository.
func For(tree *source.Tree, options Options, rendered *chart.Outputs) []source.Deployer {
	wants := func(text []byte) bool { return mayDeploy(text) || options.Wants.In(text) }
	charts := chart.Renderer{Tree: tree, Enabled: options.Helm, Wants: wants, Deploys: mayDeploy, Outputs: rendered}
	builder := &kustomize.Builder{Tree: tree, Charts: charts}
	setting := flux.Setting{Builder: builder, Vars: options.Vars, Artifacts: &flux.Artifacts{}}
	return []source.Deployer{builder, charts, flux.Deployer{Setting: setting}, helm.Deployer{Setting: setting}}
}

func mayDeploy(text []byte) bool {
	return slices.ContainsFunc(APIs, func(api API) bool { return source.HasAny(text, api.Domain+"/v") })
}

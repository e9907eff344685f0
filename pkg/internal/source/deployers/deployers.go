// Package deployers lists the deployers. A new one is a package that implements
// [source.Deployer], and a line in each list here.
package deployers

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/argo"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/flux"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/helm"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/kustomize"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// API is a deployer's API group.
type API struct {
	Deployer, Group string
	// Domain is shared by all of the deployer's groups.
	Domain string
	// Kinds are those that deploy. HasOthers says that the group has more, so that only a near miss is a mistake.
	Kinds     []string
	HasOthers bool
}

// Lacks reports whether a kind is a mistake.
func (api *API) Lacks(kind string) bool {
	isNear := func(known string) bool { return suggest.Similar(kind, known) }
	return !slices.Contains(api.Kinds, kind) && (!api.HasOthers || slices.ContainsFunc(api.Kinds, isNear))
}

// APIs are the groups whose resources may have a deployer build something.
var APIs = []API{
	{Deployer: "Flux", Group: flux.Group, Domain: flux.Domain, Kinds: []string{flux.Kind}},
	{Deployer: "Flux", Group: helm.Group, Domain: flux.Domain, Kinds: []string{helm.Kind}},
	{Deployer: "Argo CD", Group: argo.Group, Domain: argo.Group, Kinds: []string{argo.Kind, argo.SetKind}, HasOthers: true},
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
	wants := func(text []byte) bool { return MayDeploy(text) || options.Wants.In(text) }
	charts := chart.Renderer{Tree: tree, Enabled: options.Helm, Wants: wants, Deploys: MayDeploy, Outputs: rendered}
	builder := &kustomize.Builder{Tree: tree, Charts: charts}
	setting := flux.Setting{Builder: builder, Vars: options.Vars, Artifacts: &flux.Artifacts{}}
	argoCD := &argo.Deployer{Builder: builder, Vars: options.Vars, OwnURLs: flux.BootstrapURLs, Record: record}
	return []source.Deployer{builder, charts, flux.Deployer{Setting: setting}, helm.Deployer{Setting: setting}, argoCD}
}

// HandlingOf is for a resource whose deployer is not known. It goes by what the resource asks of any.
func HandlingOf(r *manifest.Resource) source.Handling {
	return cmp.Or(flux.HandlingOf(r), argo.HandlingOf(r))
}

// MayDeploy reports whether a text may hold a resource of any deployer.
func MayDeploy(text []byte) bool {
	return slices.ContainsFunc(APIs, func(api API) bool {
		return source.HasAny(text, api.Domain+"/v") && (!api.HasOthers || source.HasAny(text, api.Kinds...))
	})
}

// record tells our annotations from the user's, where they are kept among a chart's values.
var record = argo.Record{IsKey: annotation.IsRecord, IsFigure: annotation.IsFigure, WithoutOurs: annotation.WithoutOurs}

// WithoutGenerated gives a resource less the annotations that it hands to a chart.
func WithoutGenerated(r *manifest.Resource) manifest.Field { return record.Without(r) }

// ReadsHidden reports whether a deployer takes settings from a file whose name starts with a dot.
func ReadsHidden(name string) bool { return argo.IsOverride(name) }

// FillsTemplatesIn reports whether a text may hold a resource whose {{ … }} its deployer fills in.
func FillsTemplatesIn(text []byte) bool { return source.HasAny(text, "kind: "+argo.SetKind) }

package read

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Options are the parts of the config that shape a fleet.
type Options struct {
	// OnlyNamespace leaves other namespaces out.
	OnlyNamespace string
	// Images is nil if the config names none.
	Images *image.Known
	Vars   variable.Values
}

// Unit is a unit of the source, ready to be read under its own options.
type Unit struct {
	bundle.Unit
	// InFleet is the unit as the fleet's groups and clusters know it.
	InFleet *fleet.Unit
	options Options
}

// NewUnit fills the variables into the resources of one of a unit's builds.
// A root that has failed gets those of its files, which answer references and are not read.
func NewUnit(u *source.Unit, resources []*manifest.Resource, options Options) *Unit {
	if u.Failure != nil {
		for _, file := range u.Files {
			resources = append(resources, file.Resources...)
		}
	}
	if len(options.Vars) > 0 {
		resources = slices.Clone(resources)
		for i, r := range resources {
			resources[i] = r.Filled(options.Vars.Fill)
		}
	}
	return &Unit{
		Unit:    bundle.Unit{Source: u, Resources: resources},
		InFleet: &fleet.Unit{Name: u.Name, ID: u.ID, Assumptions: assumptionsOf(u)},
		options: options,
	}
}

func assumptionsOf(u *source.Unit) []string {
	if doubt := u.Doubt(); doubt != nil {
		return append(slices.Clip(u.Assumptions), "the real node may differ, since "+doubt.Reason)
	}
	return u.Assumptions
}

// Deploys gives the resources that are read.
func (u *Unit) Deploys() []*manifest.Resource {
	if u.Source.Failure != nil {
		return nil
	}
	return u.Resources
}

// covers applies onlyNamespace. A resource with no namespace may end up in any.
func (u *Unit) covers(r *finding.Resource) bool {
	return u.options.OnlyNamespace == "" || r.Namespace == "" || r.Namespace == u.options.OnlyNamespace
}

func bundled(units []*Unit) (all []*bundle.Unit) {
	for _, u := range units {
		all = append(all, &u.Unit)
	}
	return all
}

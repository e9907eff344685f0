package pipeline

import (
	"slices"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/update"
	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// unit is a unit with its settings.
type unit struct {
	*read.Unit
	settings *config.Settings
	// holds gives the set of its resources.
	holds func() map[*manifest.Resource]bool
	// badConfig says why a root's own settings cannot be had. It then has no resources.
	badConfig error
}

func (job Job) newUnit(u *source.Unit) *unit {
	if !u.IsBuilt || !u.Function.Exists() {
		return unitOf(u, u.Resources, job.Settings)
	}
	own, err := job.SettingsFor(u.Function)
	if err != nil {
		unread := unitOf(u, nil, job.Settings)
		unread.badConfig = err
		return unread
	}
	return unitOf(u, u.Resources, own)
}

func unitOf(u *source.Unit, resources []*manifest.Resource, settings *config.Settings) *unit {
	filled := read.NewUnit(u, resources, settings.Read)
	holds := sync.OnceValue(func() map[*manifest.Resource]bool {
		all := map[*manifest.Resource]bool{}
		for _, r := range filled.Resources {
			all[r] = true
		}
		return all
	})
	return &unit{Unit: filled, settings: settings, holds: holds}
}

// draft is the unit as another build would leave it.
func (u *unit) draft(resources []*manifest.Resource) *unit {
	return unitOf(u.Source, resources, u.settings)
}

func (u *unit) isRoot() bool { return u.Source.Root != nil }

func readable(units []*unit) (all []*read.Unit) {
	for _, u := range units {
		all = append(all, u.Unit)
	}
	return all
}

// subject is a unit's share of the fleet.
type subject struct {
	*unit
	groups []*fleet.Group
	// repeats has those of them that another unit really deploys.
	repeats map[*fleet.Group]bool
	// eksctl has the groups that are only shown.
	eksctl   []*fleet.Group
	networks []*declared.Network
	compute  []fleet.Compute
	notes    []finding.Finding
	// edits are the findings on what has changed in it since the base.
	edits []finding.Finding
}

func (job Job) subjectsOf(units []*unit, f *fleet.Fleet) (subjects []*subject) {
	of := map[*fleet.Unit]*subject{}
	repeats := map[*fleet.Group]bool{}
	for _, g := range f.Repeats {
		repeats[g] = true
	}
	for _, u := range units {
		of[u.InFleet] = &subject{unit: u, repeats: repeats, networks: f.Networks[u.InFleet], notes: f.Findings[u.InFleet]}
		subjects = append(subjects, of[u.InFleet])
	}
	for _, g := range slices.Concat(f.Groups, f.Repeats, f.ControlPlanes) {
		of[g.Unit].groups = append(of[g.Unit].groups, g)
	}
	for _, c := range f.Compute {
		of[c.Unit].compute = append(of[c.Unit].compute, c)
	}
	for _, c := range f.Clusters {
		if c.Eksctl != nil {
			of[c.Unit].eksctl = append(of[c.Unit].eksctl, c.Eksctl.Groups...)
		}
	}
	if job.Base != nil {
		for unit, findings := range update.Check(job.Base, f) {
			of[unit].edits = findings
		}
	}
	return subjects
}

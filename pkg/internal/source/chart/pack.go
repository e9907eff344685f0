package chart

import (
	"github.com/Masterminds/semver/v3"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// Packer gives a chart its dependencies, as a deployer does before it runs Helm.
type Packer struct {
	Renderer
	// Faults gets what cannot be had, at the place that names the chart.
	Faults *source.Faults
	At     finding.Place
	// IsBorrowed reports whether another tree supplies a path, and Served gives a chart as the deployer gets it. Either may be nil.
	IsBorrowed func(path string) bool
	Served     func(*Chart) *Chart
}

// Pack leaves out a dependency that the deployer would download.
func (p Packer) Pack(c *Chart) *Chart {
	c = p.served(c)
	for _, dependency := range c.Unvendored() {
		c = p.adding(c, dependency)
	}
	return c
}

func (p Packer) served(c *Chart) *Chart {
	if p.Served == nil {
		return c
	}
	return p.Served(c)
}

func (p Packer) adding(c *Chart, d Dependency) *Chart {
	path := d.LocalPath(c)
	if path == "" || p.IsBorrowed != nil && p.IsBorrowed(path) {
		effect := source.HidesResources
		if d.ImportValues != nil {
			effect = source.ChangesNodes
		}
		const absent = "the chart %s depends on %s, which is not in this repository; vendor it with helm dependency build"
		p.Faults.Lack(effect, source.Shared(p.At, absent, c.Title, d.Name))
		return c.Dropping(d)
	}
	other := p.Load(path)
	switch {
	case other == nil:
		p.Faults.FailFor(source.Shared(p.At, "the chart %s depends on %s, and no chart is at its path", c.Title, d.Name))
	case !satisfies(other.Identity().Version, d.Version):
		p.Faults.FailFor(source.Shared(p.At, "the chart %s wants version %q of %s", c.Title, d.Version, other.Title))
	default:
		return c.Vendoring(d, p.served(other))
	}
	return c
}

func satisfies(version, wanted string) bool {
	constraint, err := semver.NewConstraint(wanted)
	if err != nil {
		return false
	}
	parsed, err := semver.NewVersion(version)
	return err == nil && constraint.Check(parsed)
}

package check

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

func inferred(p *pass, g *fleet.Group) {
	const format = "%s is newer than the snapshot of %s, so its figures come from its name and AWS's tables; " +
		"where it is offered, and whether as spot, is not checked"
	for t, place := range typesOf(g) {
		if p.catalog.Inferred(t.Name) {
			p.reportOnce(place, format, t.Name, p.catalog.Date)
		}
	}
}

func efaUnsupported(p *pass, g *fleet.Group) {
	for t := range typesOf(g) {
		if kind := g.Declared.Machine.InterfaceType; strings.EqualFold(kind.Text, "efa") && catalog.Lacks(t.EFA) {
			p.report(kind.Place, "%s has no Elastic Fabric Adapter; choose a type with one, or remove this", t.Name)
		}
	}
}

func mixedHardware(p *pass, g *fleet.Group) {
	for t, place := range typesOf(g) {
		switch first := g.Node.Types[0]; {
		case t.Architecture != first.Architecture:
			p.report(place, "%s is %s and %s is %s, so the pool's architecture is not annotated; split the pool",
				t.Name, t.Architecture, first.Name, first.Architecture)
		case t.Accelerator != first.Accelerator || catalog.Accelerators(t) != catalog.Accelerators(first):
			const effect = "only those that all types have are annotated"
			p.report(place, "%s and %s differ in accelerators, and %s; split the pool", t.Name, first.Name, effect)
		}
	}
}

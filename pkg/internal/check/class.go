package check

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/check/admission"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
)

// againstClass is a rule here because admission, by itself, is given one resource at a time.
func againstClass(p *pass, g *fleet.Group) {
	if !g.Declared.Worker {
		return
	}
	if class := g.Declared.Cluster.Class(); class != nil {
		p.findings = append(p.findings, admission.CheckAgainstClass(g.Declared.Target.Field(), class)...)
	}
}

package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleet"
)

const (
	acceleratorLabel = "cluster-api/accelerator"
	boundsInfix      = "/cluster-api-autoscaler-node-group-"
)

func bounds(p *pass, g *fleet.Group) {
	const stopsAll = "; one such group stops the autoscaler for all"
	s := g.Declared.Scaling
	for _, bound := range []declared.Value{s.Min, s.Max} {
		n, whole := bound.Int()
		switch absent := bound.Place.Resource == nil || bound.Text == "" && !s.InAnnotations; {
		case absent || bound.Placeholder():
		case !whole || n < 0:
			p.report(bound.Place, "%q is not a whole number"+stopsAll, bound.Text)
		case bound.Unquoted && s.InAnnotations:
			p.report(bound.Place, "%s must be quoted, since an annotation is a string", bound.Text)
		}
	}
	least, hasMin := s.Min.Int()
	most, hasMax := s.Max.Int()
	switch {
	case hasMin && hasMax && least > most:
		p.report(s.Min.Place, "the min size, %d, is above the max size, %d"+stopsAll, least, most)
	case s.Min.Text != "" && s.Max.Text == "":
		p.report(s.Min.Place, "there is a min size and no max size; add one")
	}
}

func replicasWithBounds(p *pass, g *fleet.Group) {
	if s := g.Declared.Scaling; g.Declared.Worker && s.Replicas.Text != "" && s.Min.Or(s.Max).Text != "" {
		p.report(s.Replicas.Place, "Cluster API rejects a worker with both replicas and a min or max size; remove replicas")
	}
}

func misplaced(p *pass, g *fleet.Group) {
	for _, key := range slices.Sorted(maps.Keys(g.Declared.TemplateAnnotations)) {
		isBound := strings.Contains(key, boundsInfix)
		if (isBound || strings.HasPrefix(key, annotation.Prefix)) && g.Declared.Annotation(key).Text == "" {
			// A capacity annotation that we write ourselves does no harm down there.
			p.reportAs(finding.ProvenIf(g.Annotation(key) == ""), g.Declared.TemplateAnnotations[key].Place,
				"the autoscaler does not look under spec.template; move this to the group's own metadata.annotations")
		}
	}
}

func gpuLabel(p *pass, g *fleet.Group) {
	if g.Node == nil || !g.Declared.Scaling.Autoscaled() || g.Declared.Kubelet.Unread != "" || g.Node.Accelerator == "" ||
		g.Node.Accelerator == catalog.Neuron {
		return
	}
	if _, ok := g.Node.Label(acceleratorLabel); !ok {
		p.report(
			g.Declared.Place,
			"the nodes lack the label %s, so one GPU pod can start several, or one is removed before its driver is up; "+
				"add it to the labels that the node starts with",
			acceleratorLabel,
		)
	}
}

func replicasInGit(p *pass, g *fleet.Group) {
	if s := g.Declared.Scaling; !g.Declared.Worker && s.Autoscaled() && s.Replicas.Text != "" && !g.Declared.Live {
		p.report(s.Replicas.Place, "each sync will undo the autoscaler's choice of replicas; remove the field")
	}
}

func zoneUnpinned(p *pass, g *fleet.Group) {
	if g.Node != nil && g.Declared.TakesAnnotations() && g.Declared.Scaling.FromZero() && g.Placement.Zone().Text == "" &&
		!strings.Contains(g.Annotation(annotation.Labels), "/zone=") {
		p.report(
			g.Declared.Place,
			"the group has no single zone, so a pod with an EBS volume cannot wake it; set a failure domain",
		)
	}
}

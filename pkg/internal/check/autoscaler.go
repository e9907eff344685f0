package check

import (
	"maps"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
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

func misplaced(p *pass, g *fleet.Group) {
	find := func(annotations map[string]declared.Value, where string) {
		for _, key := range slices.Sorted(maps.Keys(annotations)) {
			isManagedBy := key == clusterv1.ReplicasManagedByAnnotation && g.Declared.Kind == "MachinePool"
			isOurs := isManagedBy || strings.Contains(key, boundsInfix) || strings.HasPrefix(key, annotation.Prefix)
			if !isOurs || g.Declared.Annotation(key).Place.Resource != nil {
				continue
			}
			// A capacity annotation that we write ourselves does no harm there.
			p.reportAs(finding.ProvenIf(g.Annotation(key) == ""), annotations[key].Place,
				"nothing reads this annotation %s; move it to the %s's own metadata.annotations", where, g.Declared.Kind)
		}
	}
	find(g.Declared.TemplateAnnotations, "under spec.template")
	find(g.Declared.InfrastructureAnnotations, "on the AWS resource")
}

func gpuLabel(p *pass, g *fleet.Group) {
	hasGPU := g.Node != nil && g.Node.Accelerator != "" && g.Node.Accelerator != catalog.Neuron
	if !hasGPU || !g.Declared.Scaling.Autoscaled() || g.Declared.Kubelet.Unread != "" {
		return
	}
	const format = "the nodes lack the label %s, so one GPU pod can start several, " +
		"or one is removed before its driver is up; add it to the labels that the node starts with"
	if _, ok := g.Node.Label(acceleratorLabel); !ok {
		p.report(g.Declared.Place, format, acceleratorLabel)
	}
}

func zoneUnpinned(p *pass, g *fleet.Group) {
	if g.Node == nil || !g.Declared.TakesAnnotations() || !g.Declared.Scaling.FromZero() {
		return
	}
	const message = "the group has no single zone, so it cannot scale up from zero for a pod with an EBS volume; set a failure domain"
	if g.Placement.Zone().Text == "" && !strings.Contains(g.Annotation(annotation.Labels), "/zone=") {
		p.report(g.Declared.Place, message)
	}
}

func startupTaints(p *pass, g *fleet.Group) {
	d := g.Declared
	fromZero := d.Scaling.FromZero() || d.ReadsTags() && d.Scaling.PoolFromZero()
	if g.Node == nil || !fromZero {
		return
	}
	const format = "the autoscaler reads the start-up taint %s here, so the group scales up only for a pod that tolerates it; %s"
	blocks := func(taint declared.Taint) bool {
		isStartup := node.IsStartupTaint(taint.Key) || slices.Contains(g.Node.StartupTaints, taint.Key)
		return isStartup && !annotation.IgnoresTaint(taint.Key) && strings.HasPrefix(taint.Effect, "No")
	}
	for _, taint := range annotation.TaintsReadFromSpec(d) {
		advice := "move it to the bootstrap config"
		if d.Kubelet.ByService {
			advice = "start the autoscaler with --startup-taint=" + taint.Key
		}
		if blocks(taint) {
			p.report(taint.Place, format, taint.Key, advice)
		}
	}
	for _, entry := range annotation.Parse(annotation.Taints, g.Annotation(annotation.Taints)) {
		if blocks(entry.Taint()) && !d.ReadsTags() {
			p.report(d.Annotation(annotation.Taints).Place, format, entry.Taint().Key, "remove it")
		}
	}
}

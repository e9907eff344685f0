package check

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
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

func nothingLeft(p *pass, g *fleet.Group) {
	if g.Node == nil {
		return
	}
	const format = "no %s is left for pods (%s); reserve less, or choose a larger node"
	names := []string{"cpu", "memory", "disk"}
	for i, r := range []node.Resource{g.Node.CPU, g.Node.Memory, g.Node.Disk} {
		if left := r.Allocatable; left.Known && left.Value == 0 {
			p.report(g.Declared.Place, format, names[i], left.Source.Note)
		}
	}
}

// kubeletLabels are those in Kubernetes's own domains that a kubelet may set.
var kubeletLabels = []string{
	corev1.LabelHostname,
	corev1.LabelArchStable,
	corev1.LabelOSStable,
	corev1.LabelTopologyZone,
	corev1.LabelTopologyRegion,
	corev1.LabelFailureDomainBetaZone,
	corev1.LabelFailureDomainBetaRegion,
	corev1.LabelInstanceType,
	"beta.kubernetes.io/os",
	"beta.kubernetes.io/arch",
}

func forbiddenLabels(p *pass, g *fleet.Group) {
	for _, label := range g.Declared.Kubelet.Labels {
		domain, _, prefixed := strings.Cut(label.Key, "/")
		reserved := node.InDomain(domain, "kubernetes.io") || node.InDomain(domain, "k8s.io")
		allowed := node.InDomain(domain, corev1.LabelNamespaceSuffixKubelet) ||
			node.InDomain(domain, corev1.LabelNamespaceSuffixNode) ||
			slices.Contains(kubeletLabels, label.Key)
		if prefixed && reserved && !allowed {
			const fix = "set it under spec.template.metadata.labels"
			p.report(label.Place, "the kubelet refuses to start with the label %q; "+fix, label.Key)
		}
	}
}

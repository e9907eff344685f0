package check

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/kubelet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// kubeletRefused leaves a field that could not be read to the finding that says so.
func kubeletRefused(p *pass, g *fleet.Group) {
	var types []*catalog.InstanceType
	var invalid []finding.Place
	if g.Node != nil {
		types = g.Node.Types
		invalid = slices.Clip(g.Node.Invalid)
	}
	for _, f := range g.Declared.Findings {
		if f.Kind == finding.FieldInvalid {
			invalid = append(invalid, f.Place)
		}
	}
	for _, f := range kubelet.Check(g.Declared, types) {
		if !slices.Contains(invalid, f.Place) {
			p.findings = append(p.findings, f)
		}
	}
}

func nothingLeft(p *pass, g *fleet.Group) {
	if g.Node == nil {
		return
	}
	k := g.Declared.Kubelet
	isSure := k.ReadInFull() && !k.Rewritten && !k.HidesConfig && len(g.Node.Types) == 1
	names := []string{"cpu", "memory", "disk"}
	for i, r := range []node.Resource{g.Node.CPU, g.Node.Memory, g.Node.Disk} {
		isAtIt := func(f finding.Finding) bool {
			return f.Kind == kubelet.Refused && f.Place == r.Allocatable.Source.Place
		}
		switch left := r.Allocatable; {
		case slices.ContainsFunc(p.findings, isAtIt):
		case left.Overdrawn && isSure:
			const format = "more %s is reserved than the node has (%s), so the kubelet exits; reserve less, or choose a larger node"
			p.report(g.Declared.Place, format, names[i], left.Source.Note)
		case left.Known && left.Value == 0:
			const format = "no %s is left for pods (%s); reserve less, or choose a larger node"
			p.reportAs(finding.Unproven, g.Declared.Place, format, names[i], left.Source.Note)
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

func isForbidden(key string) bool {
	domain, _, prefixed := strings.Cut(key, "/")
	reserved := node.InDomain(domain, "kubernetes.io") || node.InDomain(domain, "k8s.io")
	allowed := node.InDomain(domain, corev1.LabelNamespaceSuffixKubelet) ||
		node.InDomain(domain, corev1.LabelNamespaceSuffixNode) ||
		slices.Contains(kubeletLabels, key)
	return prefixed && reserved && !allowed
}

func forbiddenLabels(p *pass, g *fleet.Group) {
	d := g.Declared
	report := func(label declared.Label, proven bool) {
		fix := "use a domain of your own, or node.kubernetes.io"
		if d.Kind != "MachinePool" && node.Propagates(label.Key, nil) {
			fix = "set it under spec.template.metadata.labels"
		}
		switch {
		case !isForbidden(label.Key):
		case label.AfterStart:
			p.reportAs(finding.Unproven, label.Place, "a worker may not give itself the label %q; %s", label.Key, fix)
		default:
			proof := finding.ProvenIf(proven && !d.Kubelet.FillsIn(label.Key))
			p.reportAs(proof, label.Place, "the kubelet refuses to start with the label %q; %s", label.Key, fix)
		}
	}
	for _, label := range d.Kubelet.Labels {
		report(label, !d.Kubelet.Rewritten)
	}
	// EKS hands a managed pool's labels to the kubelet, where it writes the user data.
	for _, label := range d.Labels {
		if d.Manager == declared.EKS && !label.OnMachine {
			report(label, d.Kubelet.ByService)
		}
	}
}

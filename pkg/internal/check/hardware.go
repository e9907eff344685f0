package check

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/node"
)

// imageArchitectureOf is "" for the lookup types where CAPA picks by the instance's.
func imageArchitectureOf(eksType string) string {
	switch {
	case strings.Contains(eksType, "x86_64"), eksType == "AmazonLinuxGPU":
		return "amd64"
	case strings.Contains(eksType, "ARM_64"):
		return "arm64"
	}
	return ""
}

func imageArchitecture(p *pass, g *fleet.Group) {
	ami := g.Declared.Machine.Image.EKSType
	architecture := imageArchitectureOf(ami.Text)
	which := "AMI type"
	if ami.Default {
		which = "default AMI type"
	}
	for t := range typesOf(g) {
		if architecture != "" && architecture != t.Architecture {
			p.report(
				ami.Place,
				"the %s %s is for %s, and %s is %s; choose one for %[5]s",
				which,
				ami.Text,
				architecture,
				t.Name,
				t.Architecture,
			)
		}
	}
}

// driverMarks are the words in the names of the EKS images that can drive each accelerator.
var driverMarks = map[string][]string{
	catalog.NVIDIA: {"GPU", "NVIDIA"},
	catalog.Neuron: {"_GPU", "LinuxGPU", "NEURON", "BOTTLEROCKET"},
}

func imageDrivers(p *pass, g *fleet.Group) {
	ami := g.Declared.Machine.Image
	underEKS := g.Declared.Cluster.Network != nil && g.Declared.Cluster.Network.EKS
	if ami.Custom || ami.EKSType.Placeholder() ||
		ami.EKSType.Text == "" && !underEKS && ami.Family.Pods != image.AddressPods {
		return
	}
	for t, place := range typesOf(g) {
		marks := driverMarks[t.Accelerator]
		if marks != nil &&
			!slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(ami.EKSType.Text, mark) }) {
			p.report(
				place,
				"%s has %s, and the EKS image %s has no driver for it; choose an accelerated image, unless an operator installs one",
				t.Name,
				t.Accelerator,
				cmp.Or(ami.EKSType.Text, "that CAPA picks"),
			)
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
			p.report(
				place,
				"%s and %s differ in accelerators, and only those that all types have are annotated; split the pool",
				t.Name,
				first.Name,
			)
		}
	}
}

func nothingLeft(p *pass, g *fleet.Group) {
	if g.Node == nil {
		return
	}
	for i, r := range []node.Resource{g.Node.CPU, g.Node.Memory, g.Node.Disk} {
		if left := r.Allocatable; left.Known && left.Value == 0 {
			p.report(
				g.Declared.Place,
				"no %s is left for pods (%s); reserve less, or choose a larger node",
				[]string{"cpu", "memory", "disk"}[i],
				left.Source.Note,
			)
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
			p.report(
				label.Place,
				"the kubelet refuses to start with the label %q; set it under spec.template.metadata.labels",
				label.Key,
			)
		}
	}
}

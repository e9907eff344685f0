package nodegroup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// readImage follows CAPA's choice for a machine or a launch template: an id,
// else a lookup by name, else under EKS the image that EKS publishes.
func (b *builder) readImage(launch manifest.Field) {
	ami := launch.Get("ami")
	network := b.Cluster.Network
	chosen := &b.Machine.Image
	lookupType := valueOf(ami.Get("eksLookupType"))
	switch {
	case ami.Get("id").Text() != "" || ami.Exists() && !ami.IsMap():
		chosen.Origin = declared.ImageByID
		chosen.ID = valueOf(ami.Get("id"))
	case looksUpImage(launch) || network != nil && network.LooksUpImage:
		chosen.Origin = declared.ImageByLookup
		chosen.Named = imageName(launch)
		if network != nil {
			chosen.Named = cmp.Or(chosen.Named, network.ImageName)
		}
	case b.underEKS(lookupType.Text != ""):
		chosen.Origin = declared.EKSImage
		chosen.EKSType = lookupType.Or(declared.Value{Text: "AmazonLinux", Place: lookupType.Place, Default: true})
		chosen.Assumed = network == nil && lookupType.Text == ""
	}
}

func looksUpImage(spec manifest.Field) bool {
	return imageName(spec)+spec.Get("imageLookupOrg").Text() != ""
}

// underEKS goes by the control plane or, where that is not in the input, by what works only under EKS.
func (b *builder) underEKS(hasLookupType bool) bool {
	if kind := b.Cluster.ControlPlaneKind; kind != "" {
		return kind == declared.EKSControlPlane
	}
	return hasLookupType || b.Manager == declared.EKS || b.HasEKSBootstrap()
}

// chooseImage is the one place that tells which image a group boots.
func (b *builder) chooseImage() {
	chosen := &b.Machine.Image
	named := b.namedImage()
	chosen.Profile = cmp.Or(b.images.Named(named), b.images.OfAMI(chosen.ID.Text))
	family := cmp.Or(image.Named(named), image.FamilyOf(chosen.Profile), b.statedFamily())
	if family == nil {
		fallback := b.images.Named(b.images.Default)
		chosen.Profile = cmp.Or(chosen.Profile, fallback)
		family = cmp.Or(image.FamilyOf(fallback), image.Named(b.images.Default), b.inferredFamily())
	}
	chosen.Family = b.SetUp(family)
}

func (b *builder) namedImage() string {
	name := b.Annotation(declared.ImageAnnotation)
	if name.Known() && !slices.Contains(b.images.Names(), name.Text) {
		const format = "%q is no image family, and no name in the config's images; write one of %s"
		b.report(finding.AnnotationInvalid.At(name.Place, format, name.Text, strings.Join(b.images.Names(), ", ")))
	}
	return name.Text
}

// statedFamily is nil where the manifests do not say.
func (b *builder) statedFamily() *image.Family {
	switch chosen := b.Machine.Image; {
	case chosen.Windows.Text != "":
		return image.Windows
	case b.RunsOpenShift():
		return image.RHCOS
	case chosen.EKSType.Default && b.Bootstrap.Text == image.AL2023.Bootstrap && !b.Kubelet.ByService:
		return image.AL2023 // on no other would the node start
	case chosen.Origin == declared.EKSImage:
		return image.OfEKSType(chosen.EKSType.Text)
	case b.Bootstrap.Text == "TalosConfig":
		return image.Talos
	case chosen.Origin == declared.ProviderImage && (b.Kubelet.Unread == "" || b.Cluster.ControlPlaneKind != ""):
		return image.Ubuntu // CAPA's default
	default:
		return image.MentionedIn(chosen.Named)
	}
}

func (b *builder) inferredFamily() *image.Family {
	switch {
	case b.Bootstrap.Text == image.AL2023.Bootstrap:
		family := *image.AL2023
		family.Inferred = true
		family.Assumption = "the custom image is built on Amazon Linux 2023, since it runs nodeadm"
		return &family
	case b.Kubelet.Unread != "":
		return image.Unknown
	}
	return image.Custom
}

func imageName(spec manifest.Field) string {
	return spec.Get("imageLookupBaseOS").Text() + spec.Get("imageLookupFormat").Text()
}

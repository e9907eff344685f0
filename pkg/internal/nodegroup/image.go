package nodegroup

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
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
	case looksUpImage(launch) || network != nil && network.LooksUpImage:
		chosen.Origin = declared.ImageByLookup
	case b.underEKS(lookupType.Text != ""):
		chosen.Origin = declared.EKSImage
		chosen.EKSType = lookupType.Or(declared.Value{Text: "AmazonLinux", Place: lookupType.Place, Default: true})
		chosen.Assumed = network == nil && lookupType.Text == ""
	}
}

func looksUpImage(spec manifest.Field) bool {
	return spec.Get("imageLookupFormat").
		Text()+
		spec.Get("imageLookupOrg").
			Text()+
		spec.Get("imageLookupBaseOS").
			Text() !=
		""
}

// underEKS goes by the control plane or, where that is not in the input, by what works only under EKS.
func (b *builder) underEKS(hasLookupType bool) bool {
	if kind := b.Cluster.ControlPlaneKind; kind != "" {
		return kind == "AWSManagedControlPlane"
	}
	return hasLookupType || b.Manager == declared.EKS || b.hasEKSBootstrap()
}

func (b *builder) hasEKSBootstrap() bool {
	return b.Bootstrap.Text == image.AL2.Bootstrap || b.Bootstrap.Text == image.AL2023.Bootstrap
}

// imageFamily is the one place that tells which image a group boots.
func (b *builder) imageFamily() *image.Family {
	stated := b.Machine.Image
	isWindows := stated.Windows.Text != ""
	switch {
	case b.RunsOpenShift() && isWindows:
		return image.OpenShiftWindows
	case b.RunsOpenShift():
		return image.RHCOS
	case isWindows:
		return image.Windows
	case stated.Origin == declared.EKSImage:
		return image.OfEKSType(stated.EKSType.Text)
	case b.hasEKSBootstrap():
		return image.CustomEKS
	}
	return image.Unknown
}

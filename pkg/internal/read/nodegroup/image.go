package nodegroup

import (
	"cmp"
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

// imageFamily is the one place that tells which image a group boots.
func (b *builder) imageFamily() *image.Family {
	family := cmp.Or(b.namedFamily(), b.statedFamily(), b.inferredFamily())
	if family.Windows && b.RunsOpenShift() {
		return image.OpenShiftWindows
	}
	if b.HasEKSBootstrap() {
		return family.WithEKSBootstrap()
	}
	return family
}

func (b *builder) namedFamily() *image.Family {
	name := b.Annotation(declared.ImageAnnotation)
	family := image.Named(name.Text)
	if family == nil && name.Known() {
		families := strings.Join(image.Names(), ", ")
		b.report(finding.AnnotationInvalid.At(name.Place, "%q is no image family; write one of %s", name.Text, families))
	}
	return family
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
		return cmp.Or(image.MentionedIn(chosen.Named), b.defaultImage)
	}
}

func (b *builder) inferredFamily() *image.Family {
	switch {
	case b.Bootstrap.Text == image.AL2023.Bootstrap:
		family := *image.AL2023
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

package nodegroup

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/image"
)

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
	case strings.HasPrefix(stated.EKSType.Text, "BOTTLEROCKET"):
		return image.Bottlerocket
	case !b.eksBootstrap:
		return image.Unknown
	case stated.Custom:
		return image.CustomEKS
	}
	return image.AmazonLinux
}

package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const (
	autoModeGroup  = "eks.amazonaws.com"
	karpenterGroup = "karpenter.k8s.aws"
	nameLabel      = "app.kubernetes.io/name"
)

func readCompute(r *manifest.Resource) (fleet.Compute, bool) {
	var c fleet.Compute
	switch {
	case r.Is("karpenter.sh", "NodePool"):
		class := bundle.RefAt(r.Get("spec", "template", "spec", "nodeClassRef"), "")
		group := cmp.Or(class.At.Get("group").Text(), class.Group)
		c.NodePool = &fleet.NodePool{AutoMode: group == autoModeGroup, Class: class.Name}
	case r.Is(karpenterGroup, "EC2NodeClass"), r.Is(karpenterGroup, "AWSNodeTemplate"):
		c.NodeClass = readNodeClass(r)
	case r.Is(autoModeGroup, "NodeClass"):
		c.AutoModeClass = &fleet.AutoModeClass{Role: r.Get("spec", "role").Text()}
	case r.Is("apps", "Deployment") && r.Get("metadata", "labels", nameLabel).Text() == "karpenter":
		c.Karpenter = &fleet.Karpenter{Version: karpenterVersion(r)}
	case r.Is("apps", "Deployment") && isClusterAutoscaler(r):
		c.ClusterAutoscaler = true
	case looksLikePool(r):
		c.Unread = &fleet.Unread{}
	default:
		return c, false
	}
	return c, true
}

func readNodeClass(r *manifest.Resource) *fleet.NodeClass {
	spec := r.Get("spec")
	class := &fleet.NodeClass{
		Legacy:      r.Kind == "AWSNodeTemplate",
		AMIFamily:   spec.Get("amiFamily").Text(),
		LicenceARNs: arnsIn(spec.Get("licenseConfiguration")),
	}
	placement := spec.Get("placement")
	inPlacement := slices.Concat(arnsIn(placement.Get("hostResourceGroup")), arnsIn(placement.Get("hostResourceGroupArn")))
	class.HostGroupARNs = slices.Concat(inPlacement, arnsIn(spec.Get("hostResourceGroupArn")))
	for _, term := range spec.Get("amiSelectorTerms").Items() {
		class.AMIAliases = append(class.AMIAliases, term.Get("alias").Text())
	}
	return class
}

// arnsIn takes a string, a list or a mapping, since no released API fixes the shape.
func arnsIn(f manifest.Field) []declared.Value {
	var arns []declared.Value
	for _, item := range f.Items() {
		arns = append(arns, arnsIn(item)...)
	}
	for key, value := range f.Entries() {
		if strings.Contains(strings.ToLower(key), "arn") {
			arns = append(arns, arnsIn(value)...)
		}
	}
	if v := (declared.Value{Text: f.Text(), Place: f.Place()}); v.Known() {
		arns = append(arns, v)
	}
	return arns
}

var otherCompute = source.Pattern(`(?i)\bkind"?: *["']?\w*(node|(machine|instance|worker|autoscaling|node)(pool|group|deployment|set))\b`)

// MayHoldCompute reports whether a text with no node group may yet add to the fleet.
func MayHoldCompute(text []byte) bool {
	isNamed := source.HasAny(text, "karpenter", "cluster-autoscaler", autoModeGroup+"/v", "eksctl.io/")
	return isNamed || source.HasAny(text, "Node", "Pool", "Group", "Machine", "Instance", "Worker") && otherCompute().Match(text)
}

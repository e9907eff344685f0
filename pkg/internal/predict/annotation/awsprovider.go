package annotation

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// The tags that the autoscaler's aws provider reads start with these.
const (
	templateTag = "k8s.io/cluster-autoscaler/node-template/"
	labelTag    = templateTag + "label/"
	taintTag    = templateTag + "taint/"
	resourceTag = templateTag + "resources/"
)

// taintValue is what the provider requires of a taint's tag.
var taintValue = regexp.MustCompile(`:(NoSchedule|NoExecute|PreferNoSchedule)`)

// imagineFromTags follows the aws provider, which goes by a pool's first type and first zone.
func imagineFromTags(g *declared.Group, n *node.Node, tags map[string]string) Imagined {
	i := defaultNode()
	first := n.Types[0]
	i.Capacity[corev1.ResourceCPU] = *resource.NewQuantity(int64(first.VCPUs), resource.DecimalSI)
	i.Capacity[corev1.ResourceMemory] = *resource.NewQuantity(int64(first.MemoryMiB)<<20, resource.BinarySI)
	if first.Accelerator != catalog.Neuron {
		i.Capacity[catalog.NVIDIA] = *resource.NewQuantity(wholeGPUs(first), resource.DecimalSI)
	}
	zone := "(its first zone)"
	if len(n.Zones) > 0 {
		zone = n.Zones[0].Text
	}
	i.Labels[corev1.LabelArchStable] = first.Architecture
	i.Labels[corev1.LabelInstanceTypeStable] = first.Name
	i.Labels[corev1.LabelTopologyRegion] = regionAssumed(zone, n)
	i.Labels[corev1.LabelTopologyZone] = zone
	i.Labels[node.EBSZoneLabel] = zone
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		i.takeTag(key, tags[key])
	}
	if g.Manager == declared.EKS {
		i.askEKS(g, n, tags)
	}
	return i
}

// wholeGPUs is the provider's count, to which a slice of a GPU adds nothing.
func wholeGPUs(t *catalog.InstanceType) int64 {
	if hasFractionalGPU(t) {
		return 0
	}
	return int64(catalog.Accelerators(t))
}

func hasFractionalGPU(t *catalog.InstanceType) bool {
	return t.FractionalGPU != nil && *t.FractionalGPU
}

// regionAssumed is the zone less its last character, which is wrong for a Local or a Wavelength Zone.
func regionAssumed(zone string, n *node.Node) string {
	if isEdgeZone(zone) {
		return zone[:len(zone)-1]
	}
	return cmp.Or(n.Region.Text, "(its region)")
}

func isEdgeZone(zone string) bool {
	_, kind := catalog.ParseZone(zone)
	return kind.Edge()
}

func (i *Imagined) takeTag(key, value string) {
	if name, ok := strings.CutPrefix(key, labelTag); ok {
		i.Labels[name] = value
	}
	if name, ok := strings.CutPrefix(key, taintTag); ok && taintValue.MatchString(value) {
		value, effect, _ := strings.Cut(value, ":")
		i.Taints = append(i.Taints, corev1.Taint{Key: name, Value: value, Effect: corev1.TaintEffect(effect)})
	}
	if name, ok := strings.CutPrefix(key, resourceTag); ok {
		if amount, ok := node.ParseQuantity(value); ok {
			i.Capacity[corev1.ResourceName(name)] = amount
		}
	}
}

// inheritedTags are the cluster's.
func inheritedTags(g *declared.Group) map[string]declared.Value {
	if g.Cluster.Network == nil {
		return nil
	}
	return g.Cluster.Network.Tags
}

func hasSizeTags(g *declared.Group) bool {
	tags := Change{}.tagsAfter(g)
	return tags[resourceTag+string(corev1.ResourceCPU)] != "" && tags[resourceTag+string(corev1.ResourceMemory)] != ""
}

// ClusterTags gives those that a pool has unless it sets them itself.
func ClusterTags(g *declared.Group) map[string]string { return textsOf(inheritedTags(g)) }

// ChangesTags reports whether the Auto Scaling group's tags come out other than they are.
func (c Change) ChangesTags(g *declared.Group) bool {
	return !c.Tags.Empty() && !maps.Equal(c.tagsAfter(g), Change{}.tagsAfter(g))
}

// tagsAfter gives the tags of the Auto Scaling group once the change is made.
func (c Change) tagsAfter(g *declared.Group) map[string]string {
	own := textsOf(g.Pool.Tags)
	c.Tags.applyTo(own)
	tags := ClusterTags(g)
	maps.Copy(tags, own)
	return tags
}

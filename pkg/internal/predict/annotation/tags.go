package annotation

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// tag is one fact of a node, as the aws provider would read it.
type tag struct {
	Entry
	// needed says that the provider gets it wrong by itself, and vital that a pod is then likely to stay Pending.
	needed, vital bool
	// rival is a second effect of a taint's key that repels pods, as a tag would have it.
	rival string
}

// entryOfTag gives the annotation's entry that a tag stands for, without its text. It is empty if there is none.
func entryOfTag(key string) Entry {
	if name, ok := strings.CutPrefix(key, labelTag); ok {
		return Entry{Key: Labels, name: name}
	}
	if name, ok := strings.CutPrefix(key, taintTag); ok {
		return Entry{Key: Taints, name: name}
	}
	if name, ok := strings.CutPrefix(key, resourceTag); ok {
		return Entry{Key: keyOfResource(corev1.ResourceName(name))}
	}
	return Entry{}
}

// deriveTags lists the resources first and the labels last, which is the order in which they are kept.
func deriveTags(g *declared.Group, n *node.Node, o Options) (tags []tag) {
	untagged := imagineFromTags(g, n, nil)
	addResource := func(name corev1.ResourceName, r node.Resource, format func(int64) string) {
		if !r.Capacity.Known {
			return
		}
		t := tag{Entry: Entry{Key: resourceTag + string(name), Text: format(r.Capacity.Value)}}
		t.nominal = t.Text
		t.allocatable = t.Text
		if r.Allocatable.Known {
			t.allocatable = format(r.Allocatable.Value)
		}
		if o.Allocatable {
			t.Text = t.allocatable
		}
		assumed := untagged.Capacity[name]
		t.needed = assumed.Cmp(resource.MustParse(t.Text)) != 0
		if name == catalog.NVIDIA && hasFractionalGPU(n.Types[0]) {
			t.needed = true // whether or not a provider counts the slice
		}
		isMinor := name == corev1.ResourceEphemeralStorage || name == corev1.ResourcePods
		t.vital = !isMinor && assumed.Cmp(resource.MustParse(t.nominal)) != 0
		tags = append(tags, t)
	}
	addResource(corev1.ResourceCPU, n.CPU, node.Millicores)
	addResource(corev1.ResourceMemory, n.Memory, node.Mebibytes)
	if n.Accelerator != "" {
		addResource(corev1.ResourceName(n.Accelerator), node.Resource{Capacity: n.Accelerators}, node.Whole)
	}
	if n.Accelerator != catalog.NVIDIA { // it takes any GPU for NVIDIA's
		addResource(catalog.NVIDIA, node.Resource{Capacity: node.Amount{Known: true}}, node.Whole)
	}
	addResource(corev1.ResourceEphemeralStorage, n.Disk, node.DiskSize)
	addResource(corev1.ResourcePods, node.Resource{Capacity: n.MaxPods}, node.Whole)
	return slices.Concat(tags, taintTags(n, untagged), labelTags(g, n, untagged))
}

// taintTags keeps one effect of each key, since a key has one tag: NoSchedule, else NoExecute.
func taintTags(n *node.Node, untagged Imagined) (tags []tag) {
	indexOf := map[string]int{}
	for _, taint := range n.Taints { // by key, and NoExecute, NoSchedule, PreferNoSchedule
		t := tag{Entry: Entry{Key: taintTag + taint.Key, Text: taint.Value + ":" + taint.Effect}}
		t.needed = !slices.Contains(untagged.Taints, taint.ForScheduler())
		t.vital = t.needed && !IgnoresTaint(taint.Key)
		if i, ok := indexOf[t.Key]; !ok {
			indexOf[t.Key] = len(tags)
			tags = append(tags, t)
		} else if taint.Effect == string(corev1.TaintEffectNoSchedule) && t.needed {
			if tags[i].vital {
				t.rival = tags[i].Text
			}
			tags[i] = t
		}
	}
	return tags
}

// labelTags leaves out the two labels by which the provider finds a managed pool.
func labelTags(g *declared.Group, n *node.Node, untagged Imagined) (tags []tag) {
	reserved := lookupNames(g, n)
	mayStartAtEdge := slices.ContainsFunc(n.Zones, func(zone declared.Value) bool { return isEdgeZone(zone.Text) })
	for _, label := range n.Labels {
		if _, isReserved := reserved[label.Key]; isReserved {
			continue
		}
		t := tag{Entry: Entry{Key: labelTag + label.Key, Text: label.Value}}
		assumed, ok := untagged.Labels[label.Key]
		t.needed = !ok || assumed != label.Value
		t.vital = t.needed
		if label.Key == corev1.LabelTopologyRegion && mayStartAtEdge {
			t.needed = true // AWS may list any of the zones first
		}
		tags = append(tags, t)
	}
	return tags
}

// accepts compares a user's value by meaning.
func (t tag) accepts(text string) bool {
	theirs := Entry{Key: t.Key, Text: text}
	if strings.HasPrefix(t.Key, resourceTag) {
		return theirs.within(t.Entry) || manifest.IsPlaceholder(text)
	}
	return text == t.Text || t.rival != "" && text == t.rival || manifest.IsPlaceholder(text)
}

// tagFault says what the provider would make of a malformed tag, or is "".
func tagFault(key, value string) string {
	switch _, isQuantity := node.ParseQuantity(value); {
	case manifest.IsPlaceholder(key + value):
	case strings.HasPrefix(key, resourceTag) && !isQuantity:
		return "is no quantity, so the autoscaler ignores it"
	case strings.HasPrefix(key, taintTag):
		value, effect, _ := strings.Cut(value, ":")
		if node.TaintFault(declared.Taint{Key: "key", Value: value, Effect: effect}) != "" {
			return "is not VALUE:NoSchedule or another effect, so it repels no pod"
		}
	case strings.HasPrefix(key, templateTag) && !tagKinds.MatchString(strings.TrimPrefix(key, templateTag)):
		return "is read by nothing, since label/, taint/ or resources/ must follow node-template/"
	}
	return ""
}

var tagKinds = regexp.MustCompile(`^(label|taint|resources|autoscaling-options)/.`)

package annotation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Vouches reports whether the user answers for a resource of the node: by skipping it, or
// by giving their own count of a device, as for a time-sliced GPU.
func Vouches(g *declared.Group, n *node.Node, change Change, name corev1.ResourceName) bool {
	if SkipsResource(g, string(name)) {
		return true
	}
	if string(name) != n.Accelerator {
		return false
	}
	count := newEntry(GPUCount, change.Value(g, GPUCount))
	written := change.Value(g, managedKey)
	if g.ReadsTags() {
		count = Entry{Key: resourceTag + n.Accelerator, Text: change.tagsAfter(g)[resourceTag+n.Accelerator]}
		written = cmp.Or(change.TagRecord.Set[managedKey], g.InfrastructureAnnotations[managedKey].Text)
	}
	ours, _ := parseRecord(written)
	return count.Text != "" && !ours.has(count, "")
}

// SkipsResource reports whether the user has asked that a resource not be judged.
func SkipsResource(g *declared.Group, name string) bool {
	return skipsOf(g).hasKey(keyOfResource(corev1.ResourceName(name)))
}

// WritesTaint reports whether the group's annotation has a taint, as the user's may for one that an operator sets.
func WritesTaint(g *declared.Group, change Change, taint declared.Taint) bool {
	return slices.ContainsFunc(Parse(Taints, change.Value(g, Taints)), func(e Entry) bool { return e.Taint().Equals(taint) })
}

// SkipsLabel reports whether the user has asked that a label not be judged.
func SkipsLabel(g *declared.Group, key string) bool {
	return skipsOf(g).has(Entry{Key: Labels, name: key})
}

// SkipsTaint reports whether the user has asked that a taint not be judged.
func SkipsTaint(g *declared.Group, key string) bool {
	return skipsOf(g).has(Entry{Key: Taints, name: key})
}

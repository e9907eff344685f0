package annotation

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// These are for what a node has, and no tag can say to the aws provider.
const (
	tagHidesGroup = "with this tag the autoscaler's aws provider asks EKS for the %s %q, " +
		"and loses the pool's labels and taints; remove it, and put such a label in the pool's spec.labels"
	labelWouldHideGroup = "the label %s is not tagged, since with such a tag the autoscaler's aws provider " +
		"loses the pool's labels and taints; add the label to the pool's spec.labels"
	labelIsOverwritten = "the autoscaler's aws provider sets a label %s of its own, over any tag; add yours to the pool's spec.labels"
	effectIsLost       = "the taint %s has two effects and one tag, " +
		"so a pod that tolerates only one can start a node that refuses it; give each effect a key of its own"
)

// reconcileLookup settles the tag of a label by which the provider finds a managed pool. It never adds one.
func (r *tagReconciler) reconcileLookup(label string, n *node.Node) {
	key := labelTag + label
	hides := func(tags map[string]declared.Value) bool {
		value, exists := tags[key]
		return exists && misleads(value.Text, r.lookup[label])
	}
	isSkipped := r.skips.hasTag(key)
	mayRemove := !isSkipped && (r.isOurs(key) || r.writes && r.options.Existing == Replace)
	remaining := r.existing
	if mayRemove && hides(r.group.Pool.Tags) {
		r.remove(key)
		remaining = inheritedTags(r.group)
	} else if r.isOurs(key) {
		r.own(key, r.existing[key].Text) // to remove it would replace nodes for nothing
	}
	switch {
	case isSkipped:
	case hides(remaining):
		r.report(finding.ASGTagDiffers, remaining[key].Place, tagHidesGroup, strings.TrimSuffix(label, "-name"), remaining[key].Text)
	case r.lacksLabel(n, label):
		r.report(finding.ASGTagMissing, r.group.Pool.Place, labelWouldHideGroup, label)
	}
}

// lacksLabel reports whether the node has a value for one of the two labels that EKS does not supply.
func (r *tagReconciler) lacksLabel(n *node.Node, key string) bool {
	value, isOnNode := n.Label(key)
	isFromEKS := slices.ContainsFunc(r.group.Labels, func(l declared.Label) bool { return l.Key == key && !l.OnMachine })
	return isOnNode && !isFromEKS && value != r.lookup[key]
}

func (r *tagReconciler) reportUnsayable(derived []tag) {
	for _, t := range derived {
		switch name := entryOfTag(t.Key).name; {
		case r.skips.hasTag(t.Key):
		case t.rival != "":
			r.report(finding.ASGTagMissing, r.group.Pool.Place, effectIsLost, name)
		case t.futile:
			r.report(finding.ASGTagMissing, r.group.Pool.Place, labelIsOverwritten, name)
		}
	}
}

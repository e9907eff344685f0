package annotation

import (
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// These are for what a node has, and no tag can say to the aws provider.
const (
	tagHidesPool = "with this tag the autoscaler's aws provider asks EKS for the %s %q, " +
		"and %sloses the pool's labels and taints; remove it, and put such a label in the pool's spec.labels"
	labelWouldHidePool = "we write no tag for the label %s, since with one the autoscaler's aws provider " +
		"loses the pool's labels and taints; add the label to the pool's spec.labels"
	effectIsLost = "the taint %s has two effects and one tag, " +
		"so a pod that tolerates only one can start a node that refuses it; give each effect a key of its own"
)

// reconcileLookup settles the tag of a label by which the provider finds a managed pool. It never adds
// one, and removes one only if that is sure to hide the pool, since a removal replaces the nodes.
func (r *tagReconciler) reconcileLookup(label string, n *node.Node) {
	key := labelTag + label
	effectIn := func(tags map[string]declared.Value) lookupEffect {
		if value, exists := tags[key]; exists {
			return effectOnLookup(value.Text, r.lookup[label])
		}
		return findsPool
	}
	isSkipped := r.skips.hasTag(key)
	mayRemove := !isSkipped && (r.isOurs(key) || r.writes && r.options.Existing == Replace)
	remaining := r.existing
	switch {
	case r.keepsDeployed(label, n):
		r.set(tag{Entry: Entry{Key: key, Text: r.group.Pool.DeployedTags[key]}})
		return
	case mayRemove && effectIn(r.group.Pool.Tags) == hidesPool:
		r.remove(key)
		remaining = inheritedTags(r.group) // the cluster's then shows through
	case r.isOurs(key):
		r.own(key, r.existing[key].Text)
	}
	named, left := strings.TrimSuffix(label, "-name"), remaining[key]
	switch effect := effectIn(remaining); {
	case isSkipped:
	case effect == hidesPool:
		r.report(finding.ASGTagDiffers, left.Place, tagHidesPool, named, left.Text, "")
	case effect == mayHidePool:
		r.report(finding.ASGTagDiffers, left.Place, tagHidesPool, named, left.Text, "unless that is its name there, ")
	case r.lacksLabel(n, label) && !manifest.IsPlaceholder(left.Text):
		r.report(finding.ASGTagMissing, r.group.Pool.Place, labelWouldHidePool, label)
	}
}

// keepsDeployed reports whether a generated patch has given the pool a tag that would stay if it stood in a file.
func (r *tagReconciler) keepsDeployed(label string, n *node.Node) bool {
	key := labelTag + label
	deployed, isDeployed := r.group.Pool.DeployedTags[key]
	_, isSet := r.group.Pool.Tags[key]
	onNode, _ := n.Label(label)
	isSound := isDeployed && deployed == onNode && effectOnLookup(deployed, r.lookup[label]) != hidesPool
	return isSound && r.writes && (!isSet || r.isOurs(key))
}

// lacksLabel reports whether the node has a value for one of the two labels that EKS does not supply.
func (r *tagReconciler) lacksLabel(n *node.Node, key string) bool {
	value, isOnNode := n.Label(key)
	isFromEKS := slices.ContainsFunc(r.group.Labels, func(l declared.Label) bool { return l.Key == key && !l.OnMachine })
	return isOnNode && !isFromEKS && value != r.lookup[key]
}

func (r *tagReconciler) reportLostEffects(derived []tag) {
	for _, t := range derived {
		if t.rival != "" && !r.skips.hasTag(t.Key) {
			r.report(finding.ASGTagMissing, r.group.Pool.Place, effectIsLost, strings.TrimPrefix(t.Key, taintTag))
		}
	}
}

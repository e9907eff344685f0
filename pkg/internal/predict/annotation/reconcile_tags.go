package annotation

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// capasOwnTags is how many CAPA or EKS put on an Auto Scaling group, where they count toward the same limit.
const capasOwnTags = 6

const (
	tagIsNeeded    = "the autoscaler's aws provider cannot know this of the node; add the tag %s: %q, or add asg-tags to --dialects"
	tagHasNoRoom   = "the tag %s: %q is left out, since a group takes %d tags, CAPA's own among them; remove another"
	taintIsNotKept = "the node does not keep the taint %s, so the pool does not scale up for a pod that would fit; remove the tag"
)

// ReconcileTags applies the ownership rules to a pool's tags, and compares the user's with the node.
// Without the dialect it only compares.
func ReconcileTags(g *declared.Group, n *node.Node, o Options) (tags, record Entries, findings []finding.Finding) {
	r := tagReconciler{group: g, options: o.forGroup(g), skips: skipsOf(g), change: Entries{Set: map[string]string{}}}
	r.lookup = lookupNames(g, n)
	written := g.InfrastructureAnnotations[managedKey].Text
	var version int
	r.before, version = parseRecord(written)
	r.writes = o.TagDialect && g.Pool.Resource != nil && version <= recordVersion
	r.existing = map[string]declared.Value{}
	maps.Copy(r.existing, inheritedTags(g))
	maps.Copy(r.existing, g.Pool.Tags)

	derived := deriveTags(g, n, o)
	for _, label := range slices.Sorted(maps.Keys(r.lookup)) {
		r.reconcileLookup(label, n)
	}
	r.reconcileAll(derived)
	r.reportLostEffects(derived)
	switch after := r.after.String(); {
	case !r.writes || after == written:
	case after == "":
		record.Remove = []string{managedKey}
	default:
		record.Set = map[string]string{managedKey: after}
	}
	return r.change, record, r.findings
}

type tagReconciler struct {
	group   *declared.Group
	options Options
	skips   skipList
	writes  bool
	// lookup has the labels by which the provider finds a managed pool in EKS.
	lookup map[string]string
	// existing has the cluster's tags too.
	existing      map[string]declared.Value
	before, after record
	change        Entries
	added         int
	findings      []finding.Finding
}

func (r *tagReconciler) isOurs(key string) bool {
	value, isPools := r.group.Pool.Tags[key]
	return r.writes && isPools && r.before.has(Entry{Key: key, Text: value.Text}, "")
}

func (r *tagReconciler) own(key, value string) {
	r.after = append(r.after, fingerprint(Entry{Key: key, Text: value}, ""))
}

// report is silent on a pool that always has a node, which the autoscaler copies instead.
func (r *tagReconciler) report(kind *finding.Kind, place finding.Place, format string, args ...any) {
	if r.group.Scaling.PoolFromZero() {
		r.findings = append(r.findings, kind.At(place, format, args...))
	}
}

// reconcileAll adds tags last, so that they get the room of those that go.
func (r *tagReconciler) reconcileAll(derived []tag) {
	r.reconcileOthers(derived)
	var absent []tag
	for _, t := range derived {
		if existing, exists := r.existing[t.Key]; exists {
			r.reconcile(t, existing)
		} else if t.needed && !r.skips.hasTag(t.Key) {
			absent = append(absent, t)
		}
	}
	for _, t := range absent {
		r.add(t)
	}
}

func (r *tagReconciler) reconcile(t tag, existing declared.Value) {
	isOurs := r.isOurs(t.Key)
	takesOver := r.writes && r.options.Existing == Replace && (t.needed || !t.accepts(existing.Text))
	switch {
	case r.skips.hasTag(t.Key):
		if isOurs {
			r.own(t.Key, existing.Text)
		}
	case isOurs, takesOver:
		if t.needed || r.clusterContradicts(t) {
			r.set(t)
		} else {
			r.remove(t.Key)
		}
	case !t.accepts(existing.Text):
		kind := finding.ASGTagDiffers
		if r.writes && r.options.Existing == Fail {
			kind = finding.AnnotationDiffers
		}
		r.report(kind, existing.Place, "the tag's value %q %s; write %s: %q",
			existing.Text, cmp.Or(tagFault(t.Key, existing.Text), "contradicts the node"), t.Key, t.Text)
	}
}

// clusterContradicts reports whether the pool would inherit a wrong tag if it had none of its own.
func (r *tagReconciler) clusterContradicts(t tag) bool {
	inherited, exists := inheritedTags(r.group)[t.Key]
	return exists && !t.accepts(inherited.Text)
}

func (r *tagReconciler) add(t tag) {
	place := r.group.Pool.Place
	switch fault := declared.TagFault(t.Key, t.Text); {
	case fault != "":
		r.report(finding.ASGTagMissing, place, "the tag %s is left out, since a tag %s", t.Key, fault)
	case !r.writes && t.vital:
		r.report(finding.ASGTagMissing, place, tagIsNeeded, t.Key, t.Text)
	case !r.writes:
	case len(r.existing)-len(r.change.Remove)+r.added >= declared.MostTags-capasOwnTags:
		r.findings = append(r.findings, finding.ASGTagMissing.At(place, tagHasNoRoom, t.Key, t.Text, declared.MostTags))
	default:
		r.added++
		r.set(t)
	}
}

func (r *tagReconciler) set(t tag) {
	r.own(t.Key, t.Text)
	if existing, ok := r.group.Pool.Tags[t.Key]; !ok || existing.Text != t.Text || existing.Unquoted {
		r.change.Set[t.Key] = t.Text
	}
}

func (r *tagReconciler) remove(key string) { r.change.Remove = append(r.change.Remove, key) }

// reconcileOthers is for the tags that the node gives no value for.
func (r *tagReconciler) reconcileOthers(derived []tag) {
	isSettled := map[string]bool{}
	for _, t := range derived {
		isSettled[t.Key] = true
	}
	for label := range r.lookup {
		isSettled[labelTag+label] = true
	}
	isUnread := r.group.Kubelet.Unread != ""
	for _, key := range slices.Sorted(maps.Keys(r.existing)) {
		value := r.existing[key]
		taint, isTaint := strings.CutPrefix(key, taintTag)
		isSkipped := r.skips.hasTag(key)
		mayBeBootstraps := isUnread && slices.Contains([]string{Labels, Taints, MaxPods}, entryOfTag(key).Key)
		switch fault := tagFault(key, value.Text); {
		case isSettled[key]:
		case r.isOurs(key) && (isSkipped || mayBeBootstraps):
			r.own(key, value.Text)
		case r.isOurs(key):
			r.remove(key)
		case isSkipped:
		case fault != "":
			r.report(finding.ASGTagDiffers, value.Place, "the tag %s: %q %s; correct it, or remove it", key, value.Text, fault)
		case isTaint && r.wouldKnowOfTaint(taint):
			r.report(finding.ASGTagDiffers, value.Place, taintIsNotKept, taint)
		}
	}
}

// wouldKnowOfTaint reports whether a taint that the prediction lacks is sure to be off the node, and to repel pods.
func (r *tagReconciler) wouldKnowOfTaint(key string) bool {
	return r.group.Kubelet.ReadInFull() && !IgnoresTaint(key) && !manifest.IsPlaceholder(key)
}

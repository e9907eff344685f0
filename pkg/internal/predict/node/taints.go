package node

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

// taints goes in the order that a real node gets them, so the last of a key and effect wins.
func taints(m machine, notes *notes) []Taint {
	type identity struct{ key, effect string }
	lasting := map[identity]Taint{}
	add := func(taint declared.Taint, source Source) {
		if lasts(m, taint, notes) {
			lasting[identity{key: taint.Key, effect: taint.Effect}] = Taint{Taint: taint, Source: source}
		}
	}
	for _, taint := range m.profile.Taints {
		add(declared.TaintOf(taint), m.profileSource())
	}
	for _, taint := range m.group.Kubelet.Taints {
		add(taint, Source{Place: taint.Place, Bootstrap: OnConfig})
	}
	for _, taint := range m.group.Taints {
		add(taint, Source{Place: taint.Place})
	}
	return slices.SortedFunc(maps.Values(lasting), func(a, b Taint) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.Effect, b.Effect))
	})
}

// lasts reports whether a ready node has the taint, and notes why if not.
func lasts(m machine, taint declared.Taint, notes *notes) bool {
	entry := declared.Value{Text: strings.TrimSuffix(taint.String(), ":"), Place: taint.Place}
	switch {
	case IsStartupTaint(taint.Key) || slices.Contains(m.options.StartupTaints, taint.Key):
		notes.startupTaints = append(notes.startupTaints, taint.Key)
		notes.assume("the taint " + taint.Key + " is gone once the node is ready")
	case notes.isUnfilled(entry):
		notes.unfilled("a taint", entry)
	case TaintFault(taint) != "":
		notes.invalid("a taint", entry, TaintFault(taint))
	default:
		return true
	}
	return false
}

// IsStartupTaint knows those that would block every pod on an imaginary node, and none on a real one.
func IsStartupTaint(key string) bool {
	domain, name, _ := strings.Cut(key, "/")
	return IsUninitializedTaint(key) || StrippedByAutoscaler(key) ||
		name == "agent-not-ready" && (InDomain(domain, "cilium.io") || strings.Contains("."+domain, ".csi."))
}

const cloudUninitialized = "node.cloudprovider.kubernetes.io/uninitialized"

// IsUninitializedTaint knows those that a node has until Cluster API and the cloud provider have labelled it.
func IsUninitializedTaint(key string) bool {
	return key == clusterv1.NodeUninitializedTaint.Key || key == cloudUninitialized
}

// StrippedByAutoscaler reports whether the autoscaler drops a taint from its imaginary node itself.
func StrippedByAutoscaler(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	prefix, isOwn := strings.CutSuffix(domain, "-taint.cluster-autoscaler.kubernetes.io")
	return key == cloudUninitialized ||
		isOwn && (prefix == "startup" || prefix == "status" || prefix == "ignore")
}

// TaintFault says why Kubernetes would reject a taint, or is "".
func TaintFault(taint declared.Taint) string {
	switch corev1.TaintEffect(taint.Effect) {
	case corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute:
		return LabelFault(taint.Key, taint.Value)
	}
	return "needs the effect NoSchedule, PreferNoSchedule or NoExecute"
}

// HasTaint reports whether the node has a taint with that key, value and effect.
func (n *Node) HasTaint(taint declared.Taint) bool {
	return slices.ContainsFunc(n.Taints, func(t Taint) bool { return t.Equals(taint) })
}

package node

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// StateTaints are those that the autoscaler takes for a passing state of one node.
var StateTaints = []string{
	corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeUnschedulable, corev1.TaintNodeMemoryPressure,
	corev1.TaintNodeDiskPressure, corev1.TaintNodeNetworkUnavailable, corev1.TaintNodePIDPressure,
	"node.cloudprovider.kubernetes.io/shutdown", "cloud.google.com/impending-node-termination", "NodeWithImpairedVolumes",
	"ToBeDeletedByClusterAutoscaler", "DeletionCandidateOfClusterAutoscaler",
}

// upkeepTaints start the keys with which controllers mark a node that they drain, reboot, repair or set up.
var upkeepTaints = []string{
	corev1.TaintNodeOutOfService, "node.cluster.x-k8s.io/outdated-revision", "eks.amazonaws.com/nodegroup", "aws-node-termination-handler/",
	"karpenter.sh/", "weave.works/kured", "UpdateInProgress", "medik8s.io/", "cni.istio.io/not-ready",
}

// IsPassingTaint reports whether a taint tells of one node's present state, and not of what its group boots.
func IsPassingTaint(key string) bool {
	isUpkeep := slices.ContainsFunc(upkeepTaints, func(start string) bool { return strings.HasPrefix(key, start) })
	return isUpkeep || IsStartupTaint(key) || slices.Contains(StateTaints, key)
}

// Passes is [IsPassingTaint] that knows the config's startupTaints too.
func (n *Node) Passes(key string) bool {
	return IsPassingTaint(key) || slices.Contains(n.machine.options.StartupTaints, key)
}

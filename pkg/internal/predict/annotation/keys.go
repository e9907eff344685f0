// Package annotation turns a node into the autoscaler's annotations, and merges
// them with those that a group already has.
//
// An entry is one scalar annotation, or one item of a list. The function owns
// an entry only while the group's record holds its fingerprint; every other
// entry is the user's, and stays.
package annotation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

const (
	// Prefix starts the keys of the autoscaler's dialect.
	Prefix          = "capacity.cluster-autoscaler.kubernetes.io/"
	openShiftPrefix = "machine.openshift.io/"
	ownPrefix       = "capa-annotator.io/"
)

// The annotation keys.
const (
	CPU       = Prefix + "cpu"
	Memory    = Prefix + "memory"
	Disk      = Prefix + "ephemeral-disk"
	MaxPods   = Prefix + "maxPods"
	GPUType   = Prefix + "gpu-type"
	GPUCount  = Prefix + "gpu-count"
	draDriver = Prefix + "dra-driver"
	Labels    = Prefix + "labels"
	Taints    = Prefix + "taints"
	csiDriver = Prefix + "csi-driver"

	OpenShiftCPU    = openShiftPrefix + "vCPU"
	OpenShiftMemory = openShiftPrefix + "memoryMb"
	OpenShiftGPU    = openShiftPrefix + "GPU"

	managedKey = ownPrefix + "managed"
	skipKey    = ownPrefix + "skip"
)

// writtenKeys are all that the function may write entries under.
var writtenKeys = []string{
	CPU, Memory, Disk, MaxPods, GPUType, GPUCount, Labels, Taints, csiDriver, OpenShiftCPU, OpenShiftMemory, OpenShiftGPU,
}

// IsFigure reports whether the function may write a value under an annotation's or a tag's key.
func IsFigure(key string) bool {
	return slices.Contains(writtenKeys, key) || strings.HasPrefix(key, templateTag)
}

// IsRecord reports whether a key is that of the ownership record.
func IsRecord(key string) bool { return key == managedKey }

// keyOfResource gives the key that counts a node's resource.
func keyOfResource(name corev1.ResourceName) string {
	switch name {
	case corev1.ResourceCPU:
		return CPU
	case corev1.ResourceMemory:
		return Memory
	case corev1.ResourceEphemeralStorage:
		return Disk
	case corev1.ResourcePods:
		return MaxPods
	default:
		return GPUCount
	}
}

func isList(key string) bool { return key == Labels || key == Taints || key == csiDriver }

func shortName(key string) string { return key[strings.IndexByte(key, '/')+1:] }

// NeedsVerdict reports whether the autoscaler depends on figures of the group that are ours, or that nobody has written.
func NeedsVerdict(g *declared.Group, o Options) bool {
	hasOurTags := g.InfrastructureAnnotations[managedKey].Text != ""
	if g.ReadsTags() && (hasOurTags || o.TagDialect && g.Scaling.PoolFromZero() && !hasSizeTags(g)) {
		return true
	}
	if !g.TakesAnnotations() || !g.Scaling.Autoscaled() {
		return false
	}
	hasRecord := g.Annotations[managedKey].Text != "" || hasOurTags
	if g.ScaledElsewhere() {
		return hasRecord || o.TagDialect
	}
	return hasRecord || imagineFromAnnotations(g, Change{}).Obstacle == NotAnnotated
}

// Needed reports whether the group cannot work without being annotated.
func Needed(g *declared.Group) bool {
	return g.TakesAnnotations() && !g.ScaledElsewhere() && g.Scaling.FromZero() &&
		Imagine(g, nil, Change{}).Obstacle == NotAnnotated
}

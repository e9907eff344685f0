package declared

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

// The labels that EKS puts on a managed group's nodes.
const (
	EKSCapacityTypeLabel = "eks.amazonaws.com/capacityType"
	EKSNodeGroupLabel    = "eks.amazonaws.com/nodegroup"
)

// Label is a node label.
type Label struct {
	Key, Value string
	Place      finding.Place
	// OnMachine says that it reaches the node only if Cluster API propagates it.
	OnMachine bool
	// AfterStart says that it is put on the node by another than the kubelet.
	AfterStart bool
}

// Taint is a node taint.
type Taint struct {
	Key, Value, Effect string
	Place              finding.Place
}

func (t Taint) String() string {
	if t.Value == "" {
		return t.Key + ":" + t.Effect
	}
	return t.Key + "=" + t.Value + ":" + t.Effect
}

// Equals compares two taints, whatever their places.
func (t Taint) Equals(other Taint) bool { return t.Rivals(other) && t.Value == other.Value }

// Rivals reports whether a node could have only one of two taints, since they share a key and an effect.
func (t Taint) Rivals(other Taint) bool { return t.Key == other.Key && t.Effect == other.Effect }

// ParseTaint reads `key=value:Effect` or `key:Effect`, and checks nothing.
func ParseTaint(entry Value) Taint {
	taint := Taint{Place: entry.Place}
	rest := entry.Text
	if i := strings.LastIndexByte(rest, ':'); i >= 0 {
		rest, taint.Effect = rest[:i], rest[i+1:]
	}
	taint.Key, taint.Value, _ = strings.Cut(rest, "=")
	return taint
}

// TaintOf gives a profile's taint, which has no place.
func TaintOf(t image.Taint) Taint { return Taint{Key: t.Key, Value: t.Value, Effect: t.Effect} }

// ForScheduler gives the taint as Kubernetes' own type.
func (t Taint) ForScheduler() corev1.Taint {
	return corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)}
}

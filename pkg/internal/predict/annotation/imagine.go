package annotation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Imagined is the node that the autoscaler builds for a group that has none.
type Imagined struct {
	Labels   map[string]string
	Taints   []corev1.Taint
	Capacity corev1.ResourceList
	// Invented has the keys of labels that the provider makes up, which say nothing of a real node.
	Invented []string
	// Obstacle says why it builds none, and Invalid is the entry that is to blame.
	Obstacle Obstacle
	Invalid  Entry
}

// Obstacle is a reason for the autoscaler to ignore a group at zero replicas.
type Obstacle int

// The obstacles.
const (
	NoObstacle Obstacle = iota
	NotAnnotated
	InvalidEntry
)

// Imagine builds the node as the group's provider does, after a change. It needs n only for a pool that is read by its tags.
func Imagine(g *declared.Group, n *node.Node, change Change) Imagined {
	var i Imagined
	if g.ReadsTags() {
		i = imagineFromTags(g, n, change.tagsAfter(g))
	} else {
		i = imagineFromAnnotations(g, change)
	}
	for stable, beta := range BetaLabels {
		if value, isSet := i.Labels[stable]; isSet {
			i.Labels[beta] = value
		}
	}
	i.Taints = slices.DeleteFunc(i.Taints, func(t corev1.Taint) bool { return IgnoresTaint(t.Key) })
	return i
}

// BetaLabels maps labels to the older names that both the autoscaler and the cloud provider add.
var BetaLabels = map[string]string{
	corev1.LabelInstanceTypeStable: corev1.LabelInstanceType,
	corev1.LabelTopologyZone:       corev1.LabelFailureDomainBetaZone,
	corev1.LabelTopologyRegion:     corev1.LabelFailureDomainBetaRegion,
}

// IgnoresTaint reports whether the autoscaler drops a taint from every node that it imagines.
func IgnoresTaint(key string) bool {
	return node.StrippedByAutoscaler(key) || slices.Contains(node.StateTaints, key)
}

// TaintsReadFromSpec gives the taints that a group's provider learns without us, start-up taints included.
// A pool's are on its AWS resource, where the Cluster API provider does not look.
func TaintsReadFromSpec(g *declared.Group) []declared.Taint {
	if g.Kind == "MachinePool" && !g.ScaledElsewhere() {
		return nil
	}
	return g.Taints
}

func defaultNode() Imagined {
	return Imagined{
		Labels: map[string]string{
			corev1.LabelArchStable: "amd64",
			corev1.LabelOSStable:   "linux",
			corev1.LabelHostname:   "template",
		},
		Capacity: corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(node.DefaultMaxPods, resource.DecimalSI)},
	}
}

// imagineFromAnnotations follows the Cluster API provider, and OpenShift's fork of it.
func imagineFromAnnotations(g *declared.Group, change Change) Imagined {
	i := defaultNode()
	device := change.Value(g, GPUType)
	set := func(name corev1.ResourceName, key, unit string) {
		for _, e := range Parse(key, change.Value(g, key)) {
			if Fault(e) != "" {
				i.Obstacle = InvalidEntry
				i.Invalid = e
			}
			if amount, _ := node.ParseQuantity(e.Text + unit); !amount.IsZero() && name != "" {
				i.Capacity[name] = amount
			}
		}
	}
	if g.Manager == declared.OpenShift {
		device = catalog.NVIDIA
		set(corev1.ResourceCPU, OpenShiftCPU, "")
		set(corev1.ResourceMemory, OpenShiftMemory, "Mi")
		set(catalog.NVIDIA, OpenShiftGPU, "")
		for _, label := range g.Labels {
			i.Labels[label.Key] = label.Value
		}
	} else {
		i.takeStatus(g.Running().Status)
	}
	set(corev1.ResourceCPU, CPU, "")
	set(corev1.ResourceMemory, Memory, "")
	set(corev1.ResourceEphemeralStorage, Disk, "")
	set(corev1.ResourcePods, MaxPods, "")
	set(corev1.ResourceName(device), GPUCount, "")
	if i.Obstacle == NoObstacle && (i.Capacity.Cpu().IsZero() || i.Capacity.Memory().IsZero()) {
		i.Obstacle = NotAnnotated
	}
	for _, e := range Parse(Labels, change.Value(g, Labels)) {
		if key, value, ok := strings.Cut(e.Text, "="); ok {
			i.Labels[key] = value
		}
	}
	taints := slices.Clone(TaintsReadFromSpec(g))
	for _, e := range Parse(Taints, change.Value(g, Taints)) { // the annotation wins
		taints = append(taints, e.Taint())
	}
	for _, taint := range taints {
		if node.TaintFault(taint) == "" {
			next := taint.ForScheduler()
			i.Taints = append(slices.DeleteFunc(i.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&next) }), next)
		}
	}
	return i
}

// takeStatus blanks the default OS and architecture where the status has none, as the provider does.
func (i *Imagined) takeStatus(status declared.Status) {
	i.Labels[corev1.LabelArchStable] = status.Architecture
	i.Labels[corev1.LabelOSStable] = status.OperatingSystem
	for name, text := range status.Capacity {
		if amount, ok := node.ParseQuantity(text); ok && name != string(corev1.ResourcePods) {
			i.Capacity[corev1.ResourceName(name)] = amount
		}
	}
}

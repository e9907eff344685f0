package fit

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/node"
)

// candidate is a node to schedule on.
type candidate struct {
	labels map[string]string
	taints []corev1.Taint
	// free is what is left for pods.
	free corev1.ResourceList
	// unknown has the resources that the node has, in an amount that is not known.
	unknown map[corev1.ResourceName]bool
	// doubt is how far a real node's amount may lie from free.
	doubt map[corev1.ResourceName]band
}

// band is in bytes.
type band struct{ below, above int64 }

func count(n int64) resource.Quantity { return *resource.NewQuantity(n, resource.DecimalSI) }

func mebibytes(n int64) resource.Quantity { return *resource.NewQuantity(n<<20, resource.BinarySI) }

func (c *candidate) addTaint(t declared.Taint) {
	taint := corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)}
	c.taints = append(
		slices.DeleteFunc(c.taints, func(other corev1.Taint) bool { return other.MatchTaint(&taint) }),
		taint,
	)
}

// imagined builds the node as the autoscaler does, from the annotations that the
// group has once it is annotated. ignored says why it would build none.
func imagined(g *fleet.Group) (c *candidate, ignored string) {
	value := func(key string) string { return g.Annotation(key) }
	c = &candidate{
		labels: map[string]string{
			corev1.LabelArchStable: "amd64",
			corev1.LabelOSStable:   "linux",
			corev1.LabelHostname:   "template",
		},
		free: corev1.ResourceList{corev1.ResourcePods: count(node.DefaultMaxPods)},
	}
	set := func(name corev1.ResourceName, key, unit string) {
		for _, e := range annotation.Parse(key, value(key)) {
			if fault := annotation.Fault(e); fault != "" {
				ignored = "the annotation " + e.String() + " " + fault
			}
			c.free[name], _ = node.ParseQuantity(e.Text + unit)
		}
	}
	device := value(annotation.GPUType)
	if g.Declared.Manager == declared.OpenShift {
		device = catalog.NVIDIA
		set(corev1.ResourceCPU, annotation.OpenShiftCPU, "")
		set(corev1.ResourceMemory, annotation.OpenShiftMemory, "Mi")
		set(catalog.NVIDIA, annotation.OpenShiftGPU, "")
		for _, label := range g.Declared.Labels {
			c.labels[label.Key] = label.Value
		}
	}
	set(corev1.ResourceCPU, annotation.CPU, "")
	set(corev1.ResourceMemory, annotation.Memory, "")
	set(corev1.ResourceEphemeralStorage, annotation.Disk, "")
	set(corev1.ResourcePods, annotation.MaxPods, "")
	if device != "" {
		set(corev1.ResourceName(device), annotation.GPUCount, "")
	}
	if ignored == "" && (c.free.Cpu().IsZero() || c.free.Memory().IsZero()) {
		ignored = "it has no cpu and memory annotations, so the autoscaler ignores it at zero replicas"
	}
	for _, e := range annotation.Parse(annotation.Labels, value(annotation.Labels)) {
		if key, value, ok := strings.Cut(e.Text, "="); ok {
			c.labels[key] = value
		}
	}
	// It reads the spec's taints itself, start-up taints included, and the annotation wins.
	taints := slices.Clone(g.Declared.Taints)
	for _, e := range annotation.Parse(annotation.Taints, value(annotation.Taints)) {
		taints = append(taints, e.Taint())
	}
	for _, taint := range taints {
		if node.TaintFault(taint) == "" && !node.StrippedByAutoscaler(taint.Key) {
			c.addTaint(taint)
		}
	}
	c.take(corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}) // its kube-proxy
	return c, ignored
}

// booted builds the node that would boot.
func booted(n *node.Node) *candidate {
	c := &candidate{
		labels: map[string]string{corev1.LabelHostname: "node"},
		free: corev1.ResourceList{
			corev1.ResourceCPU:    *resource.NewMilliQuantity(n.CPU.Allocatable.Value, resource.DecimalSI),
			corev1.ResourceMemory: mebibytes(n.Memory.Allocatable.Value),
			corev1.ResourcePods:   count(node.DefaultMaxPods),
		},
		unknown: map[corev1.ResourceName]bool{corev1.ResourceEphemeralStorage: !n.Disk.Allocatable.Known},
		doubt: map[corev1.ResourceName]band{
			corev1.ResourceMemory:           {n.Memory.MayLack << 20, n.Memory.MayExceed << 20},
			corev1.ResourceEphemeralStorage: {0, n.Disk.MayExceed << 20},
		},
	}
	c.free[corev1.ResourceEphemeralStorage] = mebibytes(n.Disk.Allocatable.Value)
	if n.MaxPods.Known {
		c.free[corev1.ResourcePods] = count(n.MaxPods.Value)
	}
	if n.Accelerator != "" {
		c.free[corev1.ResourceName(n.Accelerator)] = count(n.Accelerators.Value)
	}
	for _, label := range n.Labels {
		c.labels[label.Key] = label.Value
	}
	for _, taint := range n.Taints {
		c.addTaint(taint.Taint)
	}
	return c
}

// take places one pod on the node.
func (c *candidate) take(requests corev1.ResourceList) {
	for name, amount := range withPodSlot(requests) {
		if left, ok := c.free[name]; ok {
			left.Sub(amount)
			c.free[name] = left
		}
	}
}

func withPodSlot(requests corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{corev1.ResourcePods: count(1)}
	maps.Copy(all, requests)
	return all
}

// withDaemons places each DaemonSet's pod that would run on the node.
func (c *candidate) withDaemons(daemons []*workload) *candidate {
	for _, daemon := range daemons {
		if len(c.mismatches(daemon)) == 0 {
			c.take(daemon.requests)
		}
	}
	return c
}

// trust takes the annotations' word for the labels and resources that the
// manifests are silent on, since an operator may add them after boot. It gives
// a note for each that the workload rests on.
func (c *candidate) trust(template *candidate, w *workload) []string {
	notes := []string{}
	for _, key := range slices.Sorted(maps.Keys(template.labels)) {
		if _, known := c.labels[key]; known {
			continue
		}
		before := len(c.mismatches(w))
		c.labels[key] = template.labels[key]
		if len(c.mismatches(w)) < before {
			notes = append(notes, "unconfirmed: nothing in the manifests gives the real node the label "+key)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.requests)) {
		_, known := c.free[name]
		if promised := template.free[name]; (!known || c.unknown[name]) && !promised.IsZero() &&
			!catalog.IsAccelerator(string(name)) {
			c.unknown[name] = true
			notes = append(notes, "unconfirmed: nothing in the manifests gives the real node's "+string(name))
		}
	}
	return notes
}

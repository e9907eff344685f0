package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// candidate is a node to schedule on.
type candidate struct {
	node corev1.Node
	// free is what is left for pods.
	free corev1.ResourceList
	// ignored says why the autoscaler imagines no node at all.
	ignored *obstacle
	// invented has the labels that the autoscaler makes up.
	invented []string

	// The rest is for a real node.
	isReal bool
	// unknown has the resources that the node has, in an amount that is not known.
	unknown map[corev1.ResourceName]bool
	// doubt is how far an amount may lie from free.
	doubt map[corev1.ResourceName]band
	// promised has the labels and resources that only the annotations speak of.
	promised []string
}

// band is in bytes.
type band struct{ below, above int64 }

func count(n int64) resource.Quantity { return *resource.NewQuantity(n, resource.DecimalSI) }

func mebibytes(n int64) resource.Quantity { return *resource.NewQuantity(n<<20, resource.BinarySI) }

// templateLabel is on every node that the autoscaler imagines, and on no real one.
const templateLabel = "cluster-autoscaler.kubernetes.io/template-node"

const newNodeName = "node"

const runAnnotate = "annotate the group: capa-annotator annotate -w"

var kubeProxy = corev1.ResourceList{corev1.ResourceCPU: *resource.NewMilliQuantity(100, resource.DecimalSI)}

func imagined(i annotation.Imagined, daemons []*workload) *candidate {
	c := &candidate{free: i.Capacity, invented: append(i.Invented, templateLabel)}
	c.node.Name = "template"
	c.node.Labels = i.Labels
	c.node.Spec.Taints = i.Taints
	switch i.Obstacle {
	case annotation.NotAnnotated:
		c.ignored = &obstacle{
			reason: "it has no cpu and memory annotations, so the autoscaler ignores it at zero replicas",
			change: runAnnotate,
		}
	case annotation.InvalidEntry:
		name := "the annotation " + i.Invalid.String()
		c.ignored = &obstacle{reason: name + " " + annotation.Fault(i.Invalid), change: "correct " + name}
	}
	c.take(kubeProxy)
	c.place(daemons, true)
	c.node.Labels[templateLabel] = "true" // too late for a DaemonSet to see
	return c
}

// copied is what the autoscaler makes of a node that is there.
func copied(running *candidate) *candidate {
	c := *running
	c.node = *running.node.DeepCopy()
	c.node.Labels[templateLabel] = "true"
	c.node.Spec.Taints = slices.DeleteFunc(c.node.Spec.Taints, func(t corev1.Taint) bool { return annotation.IgnoresTaint(t.Key) })
	return &c
}

// booted builds the node that would boot.
func booted(n *node.Node) *candidate {
	c := &candidate{
		isReal: true,
		free: corev1.ResourceList{
			corev1.ResourceCPU:              *resource.NewMilliQuantity(n.CPU.Allocatable.Value, resource.DecimalSI),
			corev1.ResourceMemory:           mebibytes(n.Memory.Allocatable.Value),
			corev1.ResourceEphemeralStorage: mebibytes(n.Disk.Allocatable.Value),
			corev1.ResourcePods:             count(n.Pods()),
		},
		unknown: map[corev1.ResourceName]bool{corev1.ResourceEphemeralStorage: !n.Disk.Allocatable.Known},
		doubt: map[corev1.ResourceName]band{
			corev1.ResourceMemory:           {n.Memory.MayLack << 20, n.Memory.MayExceed << 20},
			corev1.ResourceEphemeralStorage: {0, n.Disk.MayExceed << 20},
		},
	}
	if n.Accelerator != "" {
		c.free[corev1.ResourceName(n.Accelerator)] = count(n.Accelerators.Value)
	}
	c.node.Name = newNodeName
	c.node.Labels = map[string]string{corev1.LabelHostname: c.node.Name}
	for _, label := range n.Labels {
		c.node.Labels[label.Key] = label.Value
		if beta := annotation.BetaLabels[label.Key]; beta != "" {
			c.node.Labels[beta] = label.Value
		}
	}
	for _, taint := range n.Taints {
		c.node.Spec.Taints = append(c.node.Spec.Taints, taint.ForScheduler())
	}
	return c
}

// take places one pod on the node.
func (c *candidate) take(requests corev1.ResourceList) {
	for _, need := range needsOf(requests) {
		if left, ok := c.free[need.name]; ok {
			left.Sub(need.amount)
			c.free[need.name] = left
		}
	}
}

// place adds each DaemonSet's pod that would run on the node. The autoscaler takes
// a template as it is written, where a limit is not yet a request.
func (c *candidate) place(daemons []*workload, asWritten bool) {
	for _, daemon := range daemons {
		switch {
		case c.mismatches(daemon) != nil:
		case asWritten:
			c.take(daemon.writtenRequests)
		default:
			c.take(daemon.requests)
		}
	}
}

// trust takes the user's word for what they own or skip, and the annotations' for
// what the manifests are silent on, since an operator may add it after boot.
func (c *candidate) trust(g *fleet.Group, template *candidate, change annotation.Change) {
	isSkipped := func(t corev1.Taint) bool { return annotation.SkipsTaint(g.Declared, t.Key) }
	c.node.Spec.Taints = slices.DeleteFunc(c.node.Spec.Taints, isSkipped)
	if template == nil {
		return
	}
	for key, value := range template.node.Labels {
		if slices.Contains(template.invented, key) {
			continue
		}
		known := c.hasLabel(key)
		if !known {
			c.promised = append(c.promised, key)
		}
		if !known || annotation.SkipsLabel(g.Declared, key) {
			c.node.Labels[key] = value
		}
	}
	for name, amount := range template.free {
		_, known := c.free[name]
		if annotation.Vouches(g.Declared, g.Node, change, name) {
			c.unknown[name] = true
		} else if (!known || c.unknown[name]) && !amount.IsZero() && !catalog.IsAccelerator(string(name)) {
			c.unknown[name] = true
			c.promised = append(c.promised, string(name))
		}
	}
	slices.Sort(c.promised)
}

// unconfirmed gives a note for each promise that the workload rests on.
func (c *candidate) unconfirmed(w *workload) (notes []string) {
	for _, name := range c.promised {
		if _, isRequested := w.requests[corev1.ResourceName(name)]; isRequested {
			notes = append(notes, "unconfirmed: nothing in the manifests gives the real node's "+name)
		} else if w.selects(name) {
			notes = append(notes, "unconfirmed: nothing in the manifests gives the real node the label "+name)
		}
	}
	return append(notes, c.unconfirmedVolumes(w)...)
}

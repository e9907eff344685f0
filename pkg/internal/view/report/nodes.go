package report

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

func (inv *inventory) addNodes() {
	counts := map[string]int{}
	for _, r := range inv.nodes {
		n := inv.readNode(r)
		inv.Nodes = append(inv.Nodes, n)
		counts[n.Method]++
	}
	if inv.nodes == nil {
		return
	}
	inv.NodeCounts = &NodeCounts{
		AutoMode:    counts[autoMode],
		Karpenter:   counts[karpenter],
		Managed:     counts[managed],
		Fargate:     counts[fargate],
		SelfManaged: counts[selfManaged],
	}
	for _, method := range methods {
		if source := text.Count(counts[method], "Node"); counts[method] > 0 && method == autoMode {
			inv.enableAutoMode(source)
		} else if counts[method] > 0 {
			inv.saw(method, source)
		}
	}
}

func (inv *inventory) readNode(r *fleet.Node) Node {
	label := func(key string) string { return r.Labels[key] }
	instanceType := r.InstanceType()
	capacityType := strings.ToLower(cmp.Or(label("karpenter.sh/capacity-type"), label(declared.EKSCapacityTypeLabel)))
	nodePool := label("karpenter.sh/nodepool")
	eksGroup := label(declared.EKSNodeGroupLabel)
	computeType := label("eks.amazonaws.com/compute-type")
	pool := cmp.Or(nodePool, eksGroup, label("alpha.eksctl.io/nodegroup-name"))
	n := Node{
		Name: r.Name, Method: selfManaged, InstanceType: orNull(instanceType), Pool: orNull(pool),
		CapacityType: orNull(cmp.Or(capacityTypes[capacityType], capacityType)), KubeletVersion: orNull(r.KubeletVersion),
		OS: orNull(cmp.Or(r.OS, label(corev1.LabelOSStable))), Image: orNull(r.Image),
	}
	switch {
	case computeType == "auto":
		n.Method = autoMode
	case computeType == "fargate" || strings.HasPrefix(r.Name, "fargate-"):
		n.Method = fargate
	case nodePool != "":
		n.Method = karpenter
	case eksGroup != "":
		n.Method = managed
	}
	if t := inv.catalog.Type(instanceType); t != nil {
		n.traits.setHardware(t)
	} else if n.Method == fargate {
		n.traits.setHardware()
	}
	if n.Image != nil {
		n.traits.setImage(*n.Image)
	}
	if group := r.Group; group != nil {
		n.Pool = cmp.Or(n.Pool, &group.Declared.Name)
		if group.Node != nil {
			n.Comparison = compare(group, r)
		}
	}
	return n
}

func compare(group *fleet.Group, actual *fleet.Node) *Comparison {
	n := group.Node
	c := &Comparison{Group: group.Declared.Name}
	add := func(name string, capacity, allocatable node.Amount, format func(int64) string) {
		pair := func(predicted node.Amount, list map[string]string) Pair {
			p := Pair{Name: name}
			if predicted.Known {
				p.Predicted = new(format(predicted.Value))
			}
			if amount, ok := node.Reported(list, name); ok {
				p.Actual = new(format(amount))
			}
			return p
		}
		c.Capacity = append(c.Capacity, pair(capacity, actual.Capacity))
		c.Allocatable = append(c.Allocatable, pair(allocatable, actual.Allocatable))
	}
	for _, figure := range node.Figures {
		r := figure.Of(n)
		// A kubelet reports the capacity that it can see, not the nominal one.
		add(figure.Name, node.Amount{Known: r.Capacity.Known, Value: r.Visible}, r.Allocatable, figure.Format)
	}
	add("pods", n.MaxPods, n.MaxPods, node.Whole)
	if n.Accelerator != "" {
		add(n.Accelerator, n.Accelerators, n.Accelerators, node.Whole)
	}
	for _, label := range n.Labels {
		pair := Pair{Name: label.Key, Predicted: &label.Value}
		if value, ok := actual.Labels[label.Key]; ok {
			pair.Actual = &value
		}
		c.Labels = append(c.Labels, pair)
	}
	for _, taint := range n.Taints {
		c.Taints = append(c.Taints, Pair{Name: taint.Key + ":" + taint.Effect, Predicted: &taint.Value})
	}
	for _, taint := range actual.Taints {
		name := taint.Key + ":" + taint.Effect
		if i := slices.IndexFunc(c.Taints, func(p Pair) bool { return p.Name == name }); i >= 0 {
			c.Taints[i].Actual = &taint.Value
		} else {
			c.Taints = append(c.Taints, Pair{Name: name, Actual: &taint.Value})
		}
	}
	return c
}

// Package node predicts the node that a group would boot. Every value carries
// its source, and one that the manifests and the catalog do not determine is
// left out, with the reason.
package node

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

// Options are the parts of the config that shape a node.
type Options struct {
	// MemoryOverheadPercent replaces the model of what the kernel never sees.
	MemoryOverheadPercent *float64
	DefaultRegion         string
	StartupTaints         []string
	SyncMachineLabels     []*regexp.Regexp
	// Allocatable says that what is left for pods will be written, so a
	// reservation that cannot be read is worth a finding.
	Allocatable bool
}

// Node is what every machine of a group guarantees.
type Node struct {
	Types []*catalog.InstanceType
	Placement

	// CPU is in millicores; Memory and Disk are in MiB.
	CPU, Memory, Disk Resource
	MaxPods           Amount
	EBSVolumes        Amount
	// Accelerator is the name of the resource that Accelerators counts.
	Accelerator  string
	Accelerators Amount

	// Labels and Taints are sorted and valid.
	Labels []Label
	Taints []Taint
	// StartupTaints has the keys of those that are gone once the node is ready.
	StartupTaints []string

	// Invalid has the place of each value that is left out for its form.
	Invalid     []finding.Place
	Gaps        []Gap
	Assumptions []string
	// Unfollowed says where a script or a secret may change the kubelet in ways that are not known.
	Unfollowed []string

	machine machine
}

// Resource is one of a node's resources.
type Resource struct {
	// Capacity is the nominal figure.
	Capacity Amount
	// Visible is the capacity that the kubelet would report.
	Visible int64
	// MayLack and MayExceed are how far a real node may well lie from the prediction.
	MayLack, MayExceed int64
	// Model says how Visible was predicted.
	Model       string
	Allocatable Amount
}

// Amount is a number that may not be known.
type Amount struct {
	Known  bool
	Value  int64
	Source Source
	// Overdrawn says that the reservations are surely more than the whole machine has.
	Overdrawn bool
}

// Source says where a value came from: a field, a formula, or both.
type Source struct {
	Place finding.Place
	Note  string
	// Bootstrap says how the value depends on the bootstrap config.
	Bootstrap Dependence
}

// Dependence is how a value depends on the bootstrap config.
type Dependence int

// The dependences.
const (
	Independent Dependence = iota
	// OnConfig is for a value that the config gives outright.
	OnConfig
	// OnConfigAndHardware is for one that follows from the config and the hardware together.
	OnConfigAndHardware
)

func (s Source) String() string {
	switch {
	case s.Place.Resource == nil:
		return s.Note
	case s.Note == "":
		return s.Place.String()
	}
	return s.Note + "; " + s.Place.String()
}

// Label is a node label.
type Label struct {
	Key, Value string
	Source     Source

	leftOut bool
}

// Taint is a taint that stays once the node is ready.
type Taint struct {
	declared.Taint
	Source Source
}

// Gap is a value that could not be determined.
type Gap struct {
	Value  string `json:"value"`
	Reason string `json:"reason"`
}

// Label gives a label's value.
func (n *Node) Label(key string) (string, bool) {
	byKey := func(label Label, key string) int { return strings.Compare(label.Key, key) }
	i, found := slices.BinarySearchFunc(n.Labels, key, byKey)
	if !found {
		return "", false
	}
	return n.Labels[i].Value, true
}

// Predict gives a nil Node for a group that cannot be resolved; the findings
// then say why.
func Predict(g *declared.Group, placement Placement, c *catalog.Catalog, options Options) (*Node, []finding.Finding) {
	if g.Unresolved != nil {
		return nil, []finding.Finding{*g.Unresolved}
	}
	types, problems := lookUpTypes(g.Types, c)
	if problems != nil {
		return nil, problems
	}
	chosen := g.Machine.Image
	return predict(machine{
		group: g, image: chosen.Family, profile: cmp.Or(chosen.Profile, noProfile),
		types: types, placement: placement, catalog: c, options: options,
	})
}

func predict(m machine) (*Node, []finding.Finding) {
	g := m.group
	n := &Node{Types: m.types, Placement: m.placement, machine: m}
	all := notes{kubelet: &g.Kubelet}
	noteInferred(m, &all)
	n.Accelerator, n.Accelerators = accelerators(m, &all)
	n.Labels = labels(m, &all)
	n.Taints = taints(m, &all)
	volume := kubeletVolume(m, &all)
	n.MaxPods = maxPods(m, &all)
	n.CPU = cpu(m, &all)
	n.Memory = memory(m, &all)
	n.Disk = disk(m, volume, &all)
	n.EBSVolumes = ebsVolumes(m, &all)
	if unread := g.Kubelet.Unread; unread != "" {
		all.gap("the kubelet's labels and taints", unread)
	}
	for _, source := range g.Kubelet.Unfollowed {
		caveat := source.Text + " may change the kubelet, and is not followed: " + source.Place.String()
		n.Unfollowed = append(n.Unfollowed, caveat)
	}
	n.StartupTaints = all.startupTaints
	n.Invalid = all.invalidPlaces
	n.Gaps = all.gaps
	n.Assumptions = all.assumptions
	return n, all.findings
}

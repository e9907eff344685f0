// Package explain shows each group's node with the source of every value, and
// what the catalog knows of instance types.
package explain

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Explanation is the output of explain.
type Explanation struct {
	Groups   []Group         `json:"groups"`
	Coverage *fleet.Coverage `json:"coverage,omitempty" jsonschema:"only for a folder"`
}

// Group is one node group.
type Group struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Cluster   string `json:"cluster"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	// Root names the build that the group is part of.
	Root string `json:"root,omitempty"`

	// Image is the family whose figures were used, and MemoryModel what predicted the kernel's share.
	Image       string `json:"image"`
	MemoryModel string `json:"memoryModel"`
	// Profile is the item of the config's images that applies.
	Profile string `json:"profile,omitempty"`

	Values       []Value    `json:"values"`
	Labels       []Entry    `json:"labels"`
	Taints       []Entry    `json:"taints"`
	Undetermined []node.Gap `json:"undetermined"`
	Assumptions  []string   `json:"assumptions"`

	heading string
}

// Value is one of the node's figures.
type Value struct {
	Name              string  `json:"name"`
	Capacity          string  `json:"capacity"`
	Source            Source  `json:"source"`
	Allocatable       *string `json:"allocatable"`
	AllocatableSource *Source `json:"allocatableSource"`
}

// Entry is a label or a taint.
type Entry struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Effect string `json:"effect,omitempty"`
	Source Source `json:"source"`

	text string
}

// Source is a field, a note such as a formula, or both.
type Source struct {
	Note     string `json:"note,omitempty"`
	Resource string `json:"resource,omitempty"`
	Field    string `json:"field,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`

	text string
}

func sourceOf(s node.Source) Source {
	r := cmp.Or(s.Place.Resource, &finding.Resource{})
	return Source{
		Note:     s.Note,
		Resource: r.String(),
		Field:    s.Place.Field,
		File:     r.File,
		Line:     s.Place.Line,
		text:     s.String(),
	}
}

// Groups explains groups.
func Groups(f *fleet.Fleet) Explanation {
	e := Explanation{Groups: []Group{}, Coverage: f.Coverage}
	for _, g := range f.Groups {
		out := Group{
			Kind:         g.Declared.Kind,
			Name:         g.Declared.Name,
			Namespace:    g.Declared.Namespace(),
			Cluster:      g.Declared.Cluster.Name,
			File:         g.Declared.Place.Resource.File,
			Line:         g.Declared.Place.Line,
			Root:         g.Unit.Name,
			Values:       []Value{},
			Labels:       []Entry{},
			Taints:       []Entry{},
			Undetermined: []node.Gap{},
			Assumptions:  []string{},
			heading:      g.Declared.Title(),
		}
		if position := g.Declared.Place.Position(); position != "" {
			out.heading += " (" + position + ")"
		}
		if g.Unit.Name != "" {
			out.heading += ", as built by " + g.Unit.Name
		}
		if g.Node == nil {
			out.Undetermined = append(out.Undetermined, node.Gap{Value: "the node", Reason: g.Problem})
		} else {
			out.Image = cmp.Or(g.Declared.Machine.Image.Family.Name, "unknown")
			out.describe(g.Node)
			if profile := g.Declared.Machine.Image.Profile; profile != nil {
				out.Profile = profile.Name
			}
		}
		out.Assumptions = append(out.Assumptions, g.Unit.Assumptions...)
		e.Groups = append(e.Groups, out)
	}
	return e
}

func (g *Group) describe(n *node.Node) {
	add := func(name string, r node.Resource, format func(int64) string) {
		if !r.Capacity.Known {
			return
		}
		v := Value{Name: name, Capacity: format(r.Capacity.Value), Source: sourceOf(r.Capacity.Source)}
		if r.Allocatable.Known {
			v.Allocatable = new(format(r.Allocatable.Value))
			v.AllocatableSource = new(sourceOf(r.Allocatable.Source))
		}
		g.Values = append(g.Values, v)
	}
	add("cpu", n.CPU, node.Millicores)
	add("memory", n.Memory, node.Mebibytes)
	add("disk", n.Disk, node.DiskSize)
	add(n.Accelerator, node.Resource{Capacity: n.Accelerators}, node.Whole)
	add("maxPods", node.Resource{Capacity: n.MaxPods}, node.Whole)
	add("ebsVolumes", node.Resource{Capacity: n.EBSVolumes}, node.Whole)
	for _, l := range n.Labels {
		label := Entry{Key: l.Key, Value: l.Value, Source: sourceOf(l.Source), text: l.Key + "=" + l.Value}
		g.Labels = append(g.Labels, label)
	}
	for _, t := range n.Taints {
		taint := Entry{Key: t.Key, Value: t.Value, Effect: t.Effect, Source: sourceOf(t.Source), text: t.String()}
		g.Taints = append(g.Taints, taint)
	}
	g.Undetermined = append(g.Undetermined, n.Gaps...)
	g.Assumptions = append(g.Assumptions, slices.Concat(n.Assumptions, n.Unfollowed)...)
	g.MemoryModel = n.Memory.Model
}

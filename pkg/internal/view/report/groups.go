package report

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// source is what a group's row was made from.
type source struct {
	node   *node.Node
	group  *declared.Group
	region string
}

func (inv *inventory) addGroup(g *fleet.Group) {
	out := inv.describe(g)
	out.Autoscaled = isAutoscaled(g.Declared)
	verdict, reason := scalesFromZero(g, out.Min)
	inv.setScaling(out, verdict, reason)
	switch g.Declared.Manager {
	case declared.ROSA:
		inv.unconfirm("strategy", "ROSA runs the nodes of "+g.Declared.Name+", which is none of the methods")
	case declared.EKS:
		out.Method = new(managed)
		inv.addCAPAManagedGroup(g.Declared, out)
	default:
		out.Method = new(selfManaged)
	}
	if out.Method != nil {
		inv.saw(*out.Method, g.Declared.Title())
	}
}

// isAutoscaled gives nil where the input cannot tell.
func isAutoscaled(g *declared.Group) *bool {
	s := g.Scaling
	if s.Max.Placeholder() {
		return nil
	}
	byROSA := g.Manager == declared.ROSA && s.PoolMax.Text != ""
	return new(s.Autoscaled() || s.ManagedBy.Text != "" || byROSA)
}

// describe adds what every kind of group has.
func (inv *inventory) describe(g *fleet.Group) *NodeGroup {
	out := &NodeGroup{
		Kind:      g.Declared.Kind,
		Name:      g.Declared.Name,
		Namespace: orNull(g.Declared.Namespace()),
		Cluster:   orNull(g.Declared.Cluster.Name),
		Zone:      known(g.Placement.Zone().Text),
		source: source{
			node:   g.Node,
			group:  g.Declared,
			region: statedRegion(g.Placement),
		},
		Root: g.Unit.Name,
		key:  g.Key(),
	}
	out.Min, out.Max = sizeOf(g.Declared.Scaling)
	inv.NodeGroups = append(inv.NodeGroups, out)
	for _, t := range g.Declared.Types {
		out.InstanceTypes = appendNew(out.InstanceTypes, t.Text)
	}
	_, zoneKind := catalog.ParseZone(g.Placement.Zone().Text)
	out.ZoneKind = orNull(string(zoneKind))
	if m := g.Declared.Machine; m.Known {
		out.Tenancy = known(cmp.Or(m.Tenancy.Text, "default"))
		if !m.Market.Placeholder() {
			out.Spot = new(m.Market.Text == declared.Spot)
		}
		if !m.Image.Custom() || g.Declared.Manager == declared.OpenShift {
			out.traits.bottlerocket = new(m.Image.Family.Name == image.Bottlerocket.Name)
		}
	}
	n := g.Node
	if n == nil {
		inv.unconfirm("nodeGroups["+g.Declared.Name+"].node", g.Problem)
		return out
	}
	architecture, _ := n.Label(corev1.LabelArchStable)
	out.Node = &Shape{
		VCPUs:        n.CPU.Capacity.Value / 1000,
		MemoryMiB:    n.Memory.Capacity.Value,
		Architecture: orNull(architecture),
		Accelerator:  orNull(n.Accelerator),
		Accelerators: n.Accelerators.Value,
	}
	out.traits.setHardware(n.Types...)
	if os, ok := n.Label(corev1.LabelOSStable); ok {
		out.traits.windows = new(os == "windows")
	}
	return out
}

func (inv *inventory) setScaling(out *NodeGroup, fromZero *bool, reason string) {
	out.ScalesFromZero = fromZero
	out.ScalesFromZeroReason = orNull(reason)
	if fromZero == nil {
		inv.unconfirm("nodeGroups["+out.Name+"].scalesFromZero", reason)
	}
	if out.Min == nil || out.Max == nil {
		inv.unconfirm("nodeGroups["+out.Name+"].max", "its size is not a number")
	}
}

// sizeOf gives the autoscaler's bounds, else the pool's, else the replicas, which default to 1.
func sizeOf(s declared.Scaling) (least, most *int) {
	zero := declared.Value{Text: "0"}
	switch {
	case s.Max.Text != "" && s.Max.Text != "0":
		return number(s.Min.Or(zero).Int()), number(s.Max.Int())
	case s.PoolMax.Text != "":
		return number(s.PoolMin.Or(s.Replicas).Or(zero).Int()), number(s.PoolMax.Int())
	}
	replicas := number(s.Replicas.Or(declared.Value{Text: "1"}).Int())
	return replicas, replicas
}

// outOfView is why a pool that another autoscaler sizes is unconfirmed.
const outOfView = "an autoscaler that reads no annotations would size the group"

// scalesFromZero gives nil where the input cannot tell.
func scalesFromZero(g *fleet.Group, least *int) (*bool, string) {
	d := g.Declared
	switch s := d.Scaling; {
	case s.Min.Placeholder() || s.Max.Placeholder():
		return nil, "its bounds are not filled in"
	case !d.ScaledElsewhere() && !s.Autoscaled():
		return new(false), "not autoscaled"
	case least != nil && *least > 0 && s.Replicas.Text != "0":
		return new(false), "min is above 0"
	case d.ReadsTags() && g.Node != nil:
		return new(true), "" // the aws provider always imagines a node
	case d.ScaledElsewhere():
		return nil, outOfView
	case least == nil || s.StopsAutoscaler() || s.InAnnotations && (s.Min.Unquoted || s.Max.Unquoted):
		return new(false), "invalid bounds"
	}
	switch imagined := annotation.Imagine(d, g.Node, g.Deployed()); {
	case imagined.Obstacle == annotation.NotAnnotated:
		return new(false), "not annotated"
	case manifest.IsPlaceholder(imagined.Invalid.Text):
		return nil, "its annotations are not filled in"
	case imagined.Obstacle == annotation.InvalidEntry:
		return new(false), "invalid annotation"
	}
	return new(true), ""
}

// statedRegion leaves out the option defaultRegion, which says nothing of a cluster.
func statedRegion(p node.Placement) string {
	if p.RegionFrom == node.FromOption {
		return ""
	}
	return p.Region.Text
}

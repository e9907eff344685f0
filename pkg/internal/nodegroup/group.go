// Package nodegroup reads every way to declare a node group into one [Group]
// value. Each API has a reader in a file of its own; read.go lists them.
package nodegroup

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// Manager is what creates a group's machines.
type Manager int

// The managers.
const (
	ClusterAPI Manager = iota
	EKS
	ROSA
	OpenShift
)

// ControlPlane is the Kind of a control plane's machines, which are only checked.
const ControlPlane = "ControlPlane"

// Group is a set of machines that are alike, as the manifests declare it.
type Group struct {
	// Kind is MachineDeployment, MachinePool, MachineSet or ControlPlane.
	Kind, Name string
	Manager    Manager
	Place      finding.Place
	// Target is where the annotations go.
	Target manifest.Target
	// Worker says that the group is an entry in a Cluster's topology.
	Worker  bool
	Cluster *Cluster

	// Annotations are the group's own, and Inherited those of a worker's class.
	Annotations, Inherited map[string]Value
	// TemplateAnnotations are those under spec.template, which reach the Machines.
	TemplateAnnotations map[string]Value
	Scaling             Scaling

	// Types has more than one entry for a mixed pool.
	Types   []Value
	Machine Machine
	// Labels and Taints are those that the manager puts on the node.
	Labels  []Label
	Taints  []Taint
	Kubelet Kubelet

	// Infrastructure is the spec that Machine was read from, if there is one.
	Infrastructure manifest.Field
	// Unresolved says why the group's node cannot be known.
	Unresolved *finding.Finding
	Findings   []finding.Finding
}

// Annotation gives the value that the group ends up with.
func (g *Group) Annotation(key string) Value {
	if value, ok := g.Annotations[key]; ok {
		return value
	}
	return g.Inherited[key]
}

// Annotated reports whether the autoscaler could read annotations on the group.
func (g *Group) Annotated() bool { return g.Kind != ControlPlane && g.Manager != ROSA }

// ScaledElsewhere reports whether an autoscaler that reads no annotations sizes the group.
func (g *Group) ScaledElsewhere() bool { return g.Manager == ROSA || g.Scaling.ManagedBy.Text != "" }

// RunsOpenShift reports whether the nodes have OpenShift's defaults.
func (g *Group) RunsOpenShift() bool { return g.Manager == OpenShift || g.Manager == ROSA }

// Namespace is empty when it is set at apply time.
func (g *Group) Namespace() string { return g.Place.Resource.Namespace }

// Title names the group for people.
func (g *Group) Title() string {
	if g.Worker {
		return g.Place.Resource.String() + ", " + g.Kind + " " + g.Name
	}
	return g.Place.Resource.String()
}

// Value is a scalar and its place. It is empty when the field is absent.
type Value struct {
	Text  string
	Place finding.Place
	// Unquoted says that Kubernetes would read a number or a boolean.
	Unquoted bool
	// Default says that the field is absent, and Text is what then applies.
	Default bool
}

// Placeholder reports whether the value has yet to be filled in.
func (v Value) Placeholder() bool { return manifest.IsPlaceholder(v.Text) }

// Known reports whether the value is there and filled in.
func (v Value) Known() bool { return v.Text != "" && !v.Placeholder() }

// Int gives the value as a whole number.
func (v Value) Int() (int, bool) { return manifest.ParseInt(v.Text) }

// Or gives other if v is empty.
func (v Value) Or(other Value) Value {
	if v.Text == "" && (other.Text != "" || v.Place.Resource == nil) {
		return other
	}
	return v
}

// Scaling is a group's size.
type Scaling struct {
	// Min and Max are the autoscaler's bounds.
	Min, Max Value
	// Annotated says that the bounds are annotations, which must be strings.
	Annotated bool
	// PoolMin and PoolMax are the bounds of the Auto Scaling group behind a pool.
	PoolMin, PoolMax Value
	Replicas         Value
	// ManagedBy is set when something other than Cluster API sizes a pool.
	ManagedBy Value
}

// Autoscaled reports whether the autoscaler is known to manage the group.
func (s Scaling) Autoscaled() bool {
	most, _ := s.Max.Int()
	return most > 0
}

// FromZero reports whether the autoscaler may find the group with no node.
func (s Scaling) FromZero() bool {
	return s.Autoscaled() && (s.Min.Text == "" || s.Min.Text == "0" || s.Replicas.Text == "0")
}

// Machine is how an instance is launched.
type Machine struct {
	RootVolumeGiB Value
	// OtherVolumes and OtherInterfaces count those beyond the first.
	OtherVolumes, OtherInterfaces int
	Image                         Image

	// Region is set only by APIs that give it beside the machine.
	Region  Value
	Zones   []Value
	Subnets []Value
	// FailureDomain says that Zones must agree with Subnets, and do not yield to them.
	FailureDomain bool

	// Market is Spot, CapacityBlock or OnDemand.
	Market                             Value
	Tenancy, HostID, HostAffinity      Value
	DynamicHost                        Value
	PlacementGroup, PlacementPartition Value
	InterfaceType, PrimaryIPv6         Value
}

// The markets.
const (
	Spot          = "Spot"
	CapacityBlock = "CapacityBlock"
)

// Image is the machine image.
type Image struct {
	// Custom says that the user chose the image, or that it is not known.
	Custom bool
	// EKSType is the eksLookupType, or a managed pool's amiType.
	EKSType Value
	// Windows is set by an API that states the operating system.
	Windows Value
}

// Label is a node label.
type Label struct {
	Key, Value string
	Place      finding.Place
	// OnMachine says that it reaches the node only if Cluster API propagates it.
	OnMachine bool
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

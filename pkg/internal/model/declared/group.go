// Package declared holds what manifests say of node groups and clusters, as
// plain values that are the same for every API. Package nodegroup fills them in.
package declared

import (
	"cmp"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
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

// InstanceTypeAnnotation names a group's type where the manifests cannot.
const InstanceTypeAnnotation = "capa-annotator.io/instance-type"

// ImageAnnotation names the family or the profile of a group's image.
const ImageAnnotation = "capa-annotator.io/image"

// ValuesPathAnnotation has the key of the values from which a chart takes the group's annotations.
const ValuesPathAnnotation = "capa-annotator.io/values-path"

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
	Worker bool
	// Whole says that the group and its Cluster are written out, and are no base for an overlay to complete.
	Whole bool
	// Live says that the group was read from a cluster, and not from git.
	Live bool
	// GeneratedFor names the worker that Cluster API made the group for, and Generated is that group of a worker.
	GeneratedFor string
	Generated    *Group
	// TemplateChangedBy gives a template of a worker's that its class would patch otherwise under other annotations.
	TemplateChangedBy func(annotations map[string]string) *manifest.Resource
	Cluster           *Cluster

	// Annotations are the group's own, and Inherited those of a worker's class.
	Annotations, Inherited map[string]Value
	// TemplateAnnotations are those under spec.template, which reach the Machines.
	TemplateAnnotations map[string]Value
	// InfrastructureAnnotations are those of the AWS resource that the group refers to.
	InfrastructureAnnotations map[string]Value
	// BootstrapAnnotations are those of its bootstrap config.
	BootstrapAnnotations map[string]Value
	Scaling              Scaling
	// Pool is nil unless an AWSMachinePool or an AWSManagedMachinePool was read.
	Pool   *Pool
	Status Status

	// Types has more than one entry for a mixed pool.
	Types   []Value
	Machine Machine
	// Labels and Taints are those that the manager puts on the node.
	Labels  []Label
	Taints  []Taint
	Kubelet Kubelet

	// Version is the nodes' Kubernetes version.
	Version Value
	// EKSGroup has the settings of a group that EKS manages.
	EKSGroup EKSGroup
	// ROSAPool is the group's name in ROSA.
	ROSAPool string
	// Bootstrap is the bootstrap config's kind, without the word Template.
	Bootstrap Value
	// Sources are the resources that must be admitted for the group to start.
	Sources []*manifest.Resource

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

// TakesAnnotations reports whether the autoscaler could read annotations on the group.
func (g *Group) TakesAnnotations() bool { return g.Kind != ControlPlane && g.Manager != ROSA }

// ScaledElsewhere reports whether an autoscaler that reads no annotations sizes the group.
func (g *Group) ScaledElsewhere() bool { return g.Manager == ROSA || g.Scaling.ManagedBy.Text != "" }

// RunsOpenShift reports whether the nodes have OpenShift's defaults.
func (g *Group) RunsOpenShift() bool { return g.Manager == OpenShift || g.Manager == ROSA }

// HasEKSBootstrap reports whether the bootstrap config is of one of EKS's two kinds.
func (g *Group) HasEKSBootstrap() bool {
	return g.Bootstrap.Text == image.AL2.Bootstrap || g.Bootstrap.Text == image.AL2023.Bootstrap
}

// SetUp gives an image family as the group's bootstrap config, or OpenShift, sets it up.
func (g *Group) SetUp(family *image.Family) *image.Family {
	switch sizing := g.Machine.Image.Sizing; {
	case family.Windows && g.RunsOpenShift():
		return image.OpenShiftWindows
	case sizing.Reason != "":
		return family.AutoSized(sizing.Release, sizing.Reason)
	case g.HasEKSBootstrap():
		return family.WithEKSBootstrap()
	}
	return family
}

// FamilyUnder gives the group's image family once a profile applies to it. One that the group's annotation names still wins.
func (g *Group) FamilyUnder(p *image.Profile) *image.Family {
	if family := cmp.Or(image.Named(g.Annotation(ImageAnnotation).Text), image.FamilyOf(p)); family != nil {
		return g.SetUp(family)
	}
	return g.Machine.Image.Family
}

// Namespace is empty when it is set at apply time.
func (g *Group) Namespace() string { return g.Place.Resource.Namespace }

// Title names the group for people.
func (g *Group) Title() string {
	if g.Worker {
		return g.Place.Resource.String() + ", " + g.Kind + " " + g.Name
	}
	return g.Place.Resource.String()
}

// Scaling is a group's size.
type Scaling struct {
	// Min and Max are the autoscaler's bounds.
	Min, Max Value
	// InAnnotations says that the bounds are annotations, which must be strings.
	InAnnotations bool
	// PoolMin and PoolMax are the bounds of the Auto Scaling group behind a pool.
	PoolMin, PoolMax Value
	Replicas         Value
	// ManagedBy is set when something other than Cluster API sizes a pool.
	ManagedBy Value
}

// Autoscaled reports whether the autoscaler manages the group. A max size that is a variable counts.
func (s Scaling) Autoscaled() bool {
	most, _ := s.Max.Int()
	return most > 0 || s.Max.Placeholder()
}

// FromZero reports whether the autoscaler may find the group with no node.
func (s Scaling) FromZero() bool {
	return s.Autoscaled() && (s.Min.Text == "" || s.Min.Text == "0" || s.Replicas.Text == "0")
}

// PoolFromZero is FromZero for a pool that is sized by its own bounds.
func (s Scaling) PoolFromZero() bool {
	return s.PoolMin.Text == "0" || s.PoolMin.Placeholder() || s.Replicas.Text == "0"
}

// EKSGroup is what only an EKS managed node group says. Each is empty if it is not stated.
type EKSGroup struct {
	// Name is the group's name in EKS, and DefaultName what CAPA calls one that has none.
	Name, DefaultName    string
	AMIType, AMIRelease  string
	Role, LaunchTemplate string
	// MaxUnavailable is a number of nodes, or a percentage.
	MaxUnavailable string
}

// KubeletVersion is that which the nodes start with. EKS creates a group at its control plane's.
func (g *Group) KubeletVersion() Value {
	if network := g.Cluster.Network; network != nil && g.Kubelet.ByService {
		return network.Version.Or(g.Version)
	}
	return g.Version
}

// ReadsTags reports whether the autoscaler's aws provider sizes the group, and its tags are known.
func (g *Group) ReadsTags() bool { return g.Pool != nil && g.Scaling.ManagedBy.Text != "" }

// Running gives the group as it is in the cluster: for a worker in a dump, the one that was generated for it.
func (g *Group) Running() *Group { return cmp.Or(g.Generated, g) }

// StopsAutoscaler reports whether the bounds are such that the autoscaler scales no group at all.
func (s Scaling) StopsAutoscaler() bool {
	least, hasMin := s.Min.Int()
	most, hasMax := s.Max.Int()
	isBad := func(bound Value, n int, whole bool) bool { return bound.Known() && (!whole || n < 0) }
	return s.InAnnotations &&
		(isBad(s.Min, least, hasMin) || isBad(s.Max, most, hasMax) || least > most && !s.Max.Placeholder())
}

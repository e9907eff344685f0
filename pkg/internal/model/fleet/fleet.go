// Package fleet is all the compute that an input declares, as one
// value. The rules and the views take it, and never see YAML.
package fleet

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// Fleet lists each thing in the order of the units, and then of their resources.
type Fleet struct {
	Clusters []*Cluster
	// Groups has the node groups, and ControlPlanes the machines that are only checked.
	Groups, ControlPlanes []*Group
	// Repeats are groups that another unit really deploys. They are checked and patched, and not counted.
	Repeats []*Group
	Compute []Compute
	Nodes   []*Node
	// Objects are what an edit would update.
	Objects []*Object

	Networks map[*Unit][]*declared.Network
	// Findings are those from reading that belong to no group.
	Findings map[*Unit][]finding.Finding
	// Coverage is nil unless a folder was read.
	Coverage *Coverage
}

// Unit is what one root deploys. The files outside every root are one too, with no name and no ID.
type Unit struct {
	// Name is for people. ID is the same in every checkout of the repository.
	Name, ID string
	// Assumptions are what its build took for granted.
	Assumptions []string
}

// Key identifies a group, a cluster or an object from one version of a repository to the next.
type Key struct {
	Unit, Kind, Namespace, Name string
	// Cluster is set for a group, since the workers of two topologies may have one name.
	Cluster string
}

func keyOf(unit *Unit, r *finding.Resource) Key {
	return Key{Unit: unit.ID, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
}

// Group is a node group. Reading gives what is declared, and the pipeline the rest.
type Group struct {
	Declared *declared.Group
	Unit     *Unit
	// Node is nil if the group cannot be resolved; Problem then says why.
	Node    *node.Node
	Problem string
	// Placement is known even when the node is not.
	Placement node.Placement
	Change    annotation.Change
	// AnnotatedInBuild says that its root runs the function, which makes the change before it is deployed.
	AnnotatedInBuild bool

	// Nodes and Setbacks are what a dump in the input shows of it.
	Nodes    []*Node
	Setbacks []Setback
}

// Key is the group's.
func (g *Group) Key() Key {
	d := g.Declared
	return Key{Unit: g.Unit.ID, Kind: d.Kind, Namespace: d.Namespace(), Name: d.Name, Cluster: d.Cluster.Name}
}

// Annotation gives an annotation as the group has it after the change.
func (g *Group) Annotation(key string) string { return g.Change.Value(g.Declared, key) }

// Deployed is the change that reaches the cluster with no further annotating.
func (g *Group) Deployed() annotation.Change {
	if g.AnnotatedInBuild {
		return g.Change
	}
	return annotation.Change{}
}

// Cluster is a Cluster API Cluster, or an eksctl ClusterConfig.
type Cluster struct {
	Resource *finding.Resource
	Unit     *Unit
	Region   declared.Value
	// EKSName is its name in EKS, if the input states one.
	EKSName string
	// IPv6 is nil if the input cannot tell.
	IPv6 *bool
	// Eksctl is nil for Cluster API's.
	Eksctl *Eksctl
}

// Key is the cluster's. It has no kind, since a cluster may move from eksctl to Cluster API.
func (c *Cluster) Key() Key {
	key := keyOf(c.Unit, c.Resource)
	key.Kind = ""
	return key
}

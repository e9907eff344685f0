// Package nodegroup reads every way to declare a node group into one
// [declared.Group]. Each API has a reader in a file of its own; read.go lists them.
package nodegroup

import (
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/bundle"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/topology"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// The API groups that are read.
const (
	CoreGroup           = "cluster.x-k8s.io"
	InfrastructureGroup = "infrastructure.cluster.x-k8s.io"
	controlPlaneGroup   = "controlplane.cluster.x-k8s.io"
	BootstrapGroup      = "bootstrap.cluster.x-k8s.io"
	OpenShiftGroup      = "machine.openshift.io"
)

// Reader reads the groups of one bundle. It is safe for concurrent use.
type Reader struct {
	bundle     *bundle.Bundle
	topologies *topology.Reader
	images     image.Known
	clusters   parallel.Memo[*manifest.Resource, *declared.Cluster]
	// The references that point at a group, rather than from it.
	controlPlaneClusters func() map[*manifest.Resource]*manifest.Resource
	machineAutoscalers   func() map[*manifest.Resource]*manifest.Resource
}

// NewReader makes a Reader.
func NewReader(b *bundle.Bundle, images image.Known) *Reader {
	r := &Reader{bundle: b, topologies: &topology.Reader{Bundle: b}, images: images}
	r.controlPlaneClusters = r.referrers(CoreGroup, "Cluster", "controlPlaneRef", controlPlaneGroup)
	r.machineAutoscalers = r.referrers("autoscaling.openshift.io", "MachineAutoscaler", "scaleTargetRef", OpenShiftGroup)
	return r
}

// referrers maps each resource to the one of a kind whose spec refers to it at key.
func (r *Reader) referrers(group, kind, key, targetGroup string) func() map[*manifest.Resource]*manifest.Resource {
	return sync.OnceValue(func() map[*manifest.Resource]*manifest.Resource {
		referrers := map[*manifest.Resource]*manifest.Resource{}
		for _, from := range r.bundle.OfKind(group, kind) {
			if target, _ := r.bundle.Resolve(bundle.RefAt(from.Get("spec", key), targetGroup)); target != nil {
				referrers[target] = from
			}
		}
		return referrers
	})
}

// Contents is what one resource declares.
type Contents struct {
	Groups []*declared.Group
	Unread []Unread
	// Network is set by a resource that gives a cluster's region and subnets.
	Network  *declared.Network
	Findings []finding.Finding
}

// Unread is a group of Cluster API's whose infrastructure is of a kind that has no reader.
type Unread struct {
	// Worker is its name, if it is an entry in a topology.
	Worker         string
	Infrastructure string
	Cluster        *declared.Cluster
}

// Read gives nothing for a resource of another kind.
func (r *Reader) Read(resource *manifest.Resource) Contents {
	switch {
	case resource.Is(CoreGroup, "MachineDeployment"), resource.Is(CoreGroup, "MachinePool"):
		return r.clusterAPIGroup(resource)
	case resource.Is(CoreGroup, "MachineSet"):
		return r.machineSet(resource)
	case resource.Is(CoreGroup, "Cluster"):
		return r.topologyGroups(resource)
	case resource.Is(OpenShiftGroup, "MachineSet"):
		return r.openShiftMachineSet(resource)
	case hasNetwork(resource.Group, resource.Kind):
		return Contents{Network: readNetwork(resource.Kind, resource.Get("spec"))}
	case resource.Group == controlPlaneGroup:
		return r.controlPlane(resource)
	}
	return Contents{}
}

package declared

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// EKSControlPlane is the kind of the control plane that EKS runs.
const EKSControlPlane = "AWSManagedControlPlane"

// Cluster is the cluster that a group belongs to.
type Cluster struct {
	Name, Namespace string
	// Resource and Network are nil when the input does not have them.
	Resource *finding.Resource
	Network  *Network
	// OtherProvider says that the cluster is known not to be on AWS.
	OtherProvider bool

	// Sources are the Cluster, and the resources that it gets its network from.
	Sources []*manifest.Resource
	// ControlPlaneKind is empty if the input does not tell.
	ControlPlaneKind string
	// Version is the control plane's version of Kubernetes, and HasTopology says that a class manages it.
	Version     Value
	HasTopology bool
	// Paused says that Cluster API leaves the cluster alone, and so makes no Machine.
	Paused bool

	// Problem says why Resource or Network, though in the input, cannot be used.
	Problem  *finding.Finding
	Findings []finding.Finding
}

// Class is nil unless the cluster has a topology, and the input its ClusterClass.
func (c *Cluster) Class() *manifest.Resource {
	for _, source := range c.Sources {
		if source.Kind == "ClusterClass" {
			return source
		}
	}
	return nil
}

// Network is what an AWSCluster or a managed control plane says.
type Network struct {
	// Tags reach every Auto Scaling group of the cluster.
	Tags   map[string]Value
	Region Value
	// IPv6 is set when the VPC has it.
	IPv6, IPv6Block Value
	Subnets         []Subnet
	// ExistingVPC says that CAPA does not make the VPC, and Unfinished that a variable or another controller may add to it.
	ExistingVPC, Unfinished bool
	// ZoneLimit and ZoneSelection choose the zones in which CAPA makes subnets, where none is listed.
	ZoneLimit, ZoneSelection Value
	// SecondaryBlock is set where CAPA adds subnets for pods.
	SecondaryBlock Value
	// Bucket is set where there is one for Ignition's data.
	Bucket Value

	EKS bool
	// The rest is EKS's alone. DefaultEKSName is what CAPA calls a cluster that has no EKSName, if that is known.
	EKSName, DefaultEKSName string
	Version                 Value
	// Addons is empty when none is listed.
	Addons           Value
	VPCCNI           Value
	PrefixDelegation bool

	// OpenShiftRelease is ROSA's alone.
	OpenShiftRelease string

	LooksUpImage bool
	// ImageName is the imageLookupBaseOS and imageLookupFormat that machines inherit.
	ImageName string
}

// Subnet is one that the cluster's network lists.
type Subnet struct {
	ID, ResourceID       string
	Zone                 Value
	IPv4Block, IPv6Block Value
	IPv6, Public         bool
	// KindUnknown says that Public proves nothing, as of an existing subnet, where CAPA asks AWS.
	KindUnknown bool
	// Secondary says that it is tagged as one for pods.
	Secondary bool
}

// Subnet finds a subnet by either of its ids.
func (n *Network) Subnet(id string) (Subnet, bool) {
	for i := 0; n != nil && i < len(n.Subnets); i++ {
		if s := n.Subnets[i]; s.ID == id || s.ResourceID == id {
			return s, true
		}
	}
	return Subnet{}, false
}

// Package report takes stock of the compute that manifests declare. It gives
// facts, not verdicts: every key is always there, null when nothing was found,
// and listed under unconfirmed when the input cannot tell.
package report

import "github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"

// Report is the output of report. docs/schemas has its JSON Schema.
type Report struct {
	Clusters []*Cluster      `json:"clusters"`
	Totals   *Totals         `json:"totals" jsonschema:"of every cluster's node groups"`
	Coverage *fleet.Coverage `json:"coverage,omitempty" jsonschema:"only for a folder"`
	// Verbose keeps the evidence and what is unconfirmed in the table.
	Verbose bool `json:"-"`
}

// The strategies. All but the last two are also methods.
const (
	autoMode    = "Auto Mode"
	karpenter   = "Karpenter"
	managed     = "MNG"
	fargate     = "Fargate"
	selfManaged = "Self-managed"
	mixed       = "Mixed"
	unknown     = "Unknown"
)

// Cluster is one cluster's compute.
type Cluster struct {
	Name      *string    `json:"name" jsonschema:"null for the resources that belong to no cluster in the input"`
	Namespace *string    `json:"namespace"`
	File      *string    `json:"file"`
	Root      string     `json:"root,omitempty" jsonschema:"the build that the cluster is part of"`
	Region    *string    `json:"region"`
	Strategy  string     `json:"strategy"`
	Methods   []string   `json:"methods" jsonschema:"every way of running nodes that was found"`
	Evidence  []Evidence `json:"evidence"`

	AutoMode          *AutoMode        `json:"autoMode"`
	Karpenter         *Karpenter       `json:"karpenter"`
	ManagedNodeGroups []ManagedGroup   `json:"managedNodeGroups"`
	FargateProfiles   []FargateProfile `json:"fargateProfiles"`
	NodeGroups        []*NodeGroup     `json:"nodeGroups"`
	Totals            *Totals          `json:"totals" jsonschema:"of the node groups alone"`
	Features          Features         `json:"features"`
	Nodes             []Node           `json:"nodes"`
	NodeCounts        *NodeCounts      `json:"nodeCounts"`
	Unconfirmed       []Unconfirmed    `json:"unconfirmed"`
	NotRead           []string         `json:"notRead,omitempty" jsonschema:"resources that look like node pools, and are left out of all else"`

	key fleet.Key
}

// Evidence is a resource that shows a method to be in use.
type Evidence struct {
	Method string `json:"method"`
	Source string `json:"source"`
}

// Unconfirmed is a key whose value the input cannot tell.
type Unconfirmed struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

// AutoMode is EKS Auto Mode.
type AutoMode struct {
	Enabled     *bool    `json:"enabled"`
	NodePools   []string `json:"nodePools"`
	NodeRole    *string  `json:"nodeRole"`
	NodeClasses []string `json:"nodeClasses"`
}

// Karpenter is a Karpenter that the user runs.
type Karpenter struct {
	NodePools   []string    `json:"nodePools"`
	APIVersion  *string     `json:"apiVersion"`
	Version     *string     `json:"version" jsonschema:"the controller's; null under Auto Mode"`
	NodeClasses []NodeClass `json:"nodeClasses"`
}

// NodeClass is an EC2NodeClass.
type NodeClass struct {
	Name       string   `json:"name"`
	AMIFamily  *string  `json:"amiFamily"`
	AMIAliases []string `json:"amiAliases" jsonschema:"given when there is no amiFamily"`
}

// ManagedGroup is an EKS managed node group.
type ManagedGroup struct {
	Name              string   `json:"name"`
	AMIType           *string  `json:"amiType" jsonschema:"eksctl's amiFamily, for its groups"`
	AMIRelease        *string  `json:"amiRelease"`
	KubernetesVersion *string  `json:"kubernetesVersion"`
	CapacityType      *string  `json:"capacityType"`
	InstanceTypes     []string `json:"instanceTypes"`
	Desired           *int     `json:"desired"`
	Min               *int     `json:"min"`
	Max               *int     `json:"max"`
	Role              *string  `json:"role"`
	LaunchTemplate    *string  `json:"launchTemplate"`
	MaxUnavailable    *string  `json:"maxUnavailable" jsonschema:"a number of nodes, or a percentage"`
	Taints            []string `json:"taints"`
}

// FargateProfile is an EKS Fargate profile.
type FargateProfile struct {
	Name      string     `json:"name"`
	Role      *string    `json:"role"`
	Subnets   []string   `json:"subnets"`
	Selectors []Selector `json:"selectors"`
}

// Selector picks the pods that run on Fargate.
type Selector struct {
	Namespace *string           `json:"namespace"`
	Labels    map[string]string `json:"labels"`
}

// NodeGroup is any node group.
type NodeGroup struct {
	Root          string   `json:"root,omitempty" jsonschema:"the build that the group is part of"`
	Kind          string   `json:"kind"`
	Name          string   `json:"name"`
	Namespace     *string  `json:"namespace"`
	Cluster       *string  `json:"cluster"`
	Method        *string  `json:"method"`
	InstanceTypes []string `json:"instanceTypes"`
	Node          *Shape   `json:"node" jsonschema:"nominal figures; for several types, what all of them guarantee"`
	Zone          *string  `json:"zone"`
	ZoneKind      *string  `json:"zoneKind"`
	Spot          *bool    `json:"spot"`
	Tenancy       *string  `json:"tenancy"`
	Autoscaled    *bool    `json:"autoscaled"`
	Min           *int     `json:"min"`
	Max           *int     `json:"max"`

	ScalesFromZero       *bool   `json:"scalesFromZero" jsonschema:"as the manifest stands, before any annotating"`
	ScalesFromZeroReason *string `json:"scalesFromZeroReason"`

	key    fleet.Key
	traits traits
	source source
}

// Shape is a node's size.
type Shape struct {
	VCPUs        int64   `json:"vcpus"`
	MemoryMiB    int64   `json:"memoryMiB"`
	Architecture *string `json:"architecture"`
	Accelerator  *string `json:"accelerator"`
	Accelerators int64   `json:"accelerators"`
}

// Totals adds up the node groups at their bounds.
type Totals struct {
	Min Total `json:"min"`
	Max Total `json:"max"`
}

// Total has null for a figure that one group leaves open.
type Total struct {
	Nodes        *int64 `json:"nodes"`
	VCPUs        *int64 `json:"vcpus"`
	MemoryMiB    *int64 `json:"memoryMiB"`
	Accelerators *int64 `json:"accelerators"`
}

// Features are false only when the input proves it.
type Features struct {
	GPU               *bool `json:"gpu"`
	Graviton          *bool `json:"graviton"`
	Bottlerocket      *bool `json:"bottlerocket"`
	Windows           *bool `json:"windows"`
	IPv6              *bool `json:"ipv6"`
	ClusterAutoscaler *bool `json:"clusterAutoscaler"`
}

// Node is a Node object in the input.
type Node struct {
	Name           string      `json:"name"`
	Method         string      `json:"method"`
	InstanceType   *string     `json:"instanceType"`
	CapacityType   *string     `json:"capacityType"`
	Pool           *string     `json:"pool"`
	KubeletVersion *string     `json:"kubeletVersion"`
	OS             *string     `json:"os"`
	Image          *string     `json:"image"`
	Comparison     *Comparison `json:"comparison" jsonschema:"null unless the node's group is in the input, and resolves"`

	traits traits
}

// NodeCounts counts the Node objects by method.
type NodeCounts struct {
	AutoMode    int `json:"autoMode"`
	Karpenter   int `json:"karpenter"`
	Managed     int `json:"managed"`
	Fargate     int `json:"fargate"`
	SelfManaged int `json:"selfManaged"`
}

// Comparison puts a group's predicted node beside a real one.
type Comparison struct {
	Group       string `json:"group"`
	Capacity    []Pair `json:"capacity"`
	Allocatable []Pair `json:"allocatable"`
	Labels      []Pair `json:"labels" jsonschema:"the predicted labels; a real node has more"`
	Taints      []Pair `json:"taints"`
}

// Pair is one value, twice.
type Pair struct {
	Name      string  `json:"name"`
	Predicted *string `json:"predicted"`
	Actual    *string `json:"actual"`
}

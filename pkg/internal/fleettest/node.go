package fleettest

import (
	"cmp"
	"fmt"
)

// Node is a ready Node of the MachineDeployment w, in the cluster demo. Each field is the inside of a flow collection.
type Node struct {
	// Name is n unless it is set, Type m6i.large, and Image Ubuntu's.
	Name, Type, Image string
	// Annotations take the place of those that name its owner.
	Annotations, Labels, Taints, Spec string
	Capacity, Allocatable             string
	// Ready is its condition's status, and Version its kubelet's.
	Ready, Version string
}

// OwnedBy gives the annotations that Cluster API puts on a Node of the cluster demo.
func OwnedBy(kind, name string) string {
	return "cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/owner-kind: " + kind + ", cluster.x-k8s.io/owner-name: " + name
}

func (n Node) String() string {
	const format = `---
apiVersion: v1
kind: Node
metadata:
  name: %s
  annotations: {%s}
  labels: {kubernetes.io/os: linux, kubernetes.io/arch: amd64, node.kubernetes.io/instance-type: %s, %s}
spec: {taints: [%s], %s}
status:
  capacity: {%s}
  allocatable: {%s}
  conditions: [{type: Ready, status: %q}]
  nodeInfo: {kubeletVersion: %s, osImage: %q}
`
	return fmt.Sprintf(format, cmp.Or(n.Name, `"n"`), cmp.Or(n.Annotations, OwnedBy("MachineSet", "w-5fq9d")), cmp.Or(n.Type, "m6i.large"), n.Labels,
		n.Taints, n.Spec, n.Capacity, n.Allocatable, cmp.Or(n.Ready, "True"), cmp.Or(n.Version, "v1.32.0"), cmp.Or(n.Image, "Ubuntu 24.04.2 LTS"))
}

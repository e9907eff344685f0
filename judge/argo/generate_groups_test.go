package argo

import (
	"strings"
)

const (
	minSize = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"
	maxSize = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"
)

// shape is a kind of node group. In the texts, NAME and TYPE are blanks, and BOUNDS is a line for its annotations.
type shape struct {
	text, template         string // the template has the instance type
	templateKind, typePath string
}

const machineTemplate = `---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: NAME
spec:
  template:
    spec:
      instanceType: TYPE
`

const configTemplate = `---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: NAME
spec:
  template:
    spec:
      format: cloud-config
`

var machineDeployment = shape{
	template: machineTemplate, templateKind: "AWSMachineTemplate", typePath: "/spec/template/spec/instanceType",
	text: `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: NAME
  annotations:
    BOUNDS
spec:
  clusterName: prod
  selector: {}
  template:
    spec:
      clusterName: prod
      version: v1.33.2
      failureDomain: eu-west-1a
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: NAME}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: NAME}
` + configTemplate,
}

var machinePool = shape{
	templateKind: "AWSMachinePool", typePath: "/spec/awsLaunchTemplate/instanceType",
	text: `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: NAME
  annotations:
    BOUNDS
spec:
  clusterName: prod
  template:
    spec:
      clusterName: prod
      version: v1.33.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: NAME}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: NAME}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  name: NAME
spec:
  format: cloud-config
`,
	template: `---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata:
  name: NAME
spec:
  minSize: 0
  maxSize: 5
  availabilityZones: [eu-west-1a]
  awsLaunchTemplate:
    instanceType: TYPE
`,
}

var topologyWorker = shape{
	template: machineTemplate, templateKind: "AWSMachineTemplate", typePath: "/spec/template/spec/instanceType",
	text: `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: NAME
spec:
  topology:
    classRef: {name: NAME}
    version: v1.33.2
    workers:
      machineDeployments:
      - class: worker
        name: NAME
        failureDomain: eu-west-1a
        metadata:
          annotations:
            BOUNDS
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: NAME
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterTemplate, name: shared}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: shared}
  workers:
    machineDeployments:
    - class: worker
      bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: NAME}
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: NAME}
` + configTemplate,
}

func (g *generator) shape() shape {
	switch {
	case g.has("a MachinePool", 7):
		return machinePool
	case g.has("a topology", 7):
		return topologyWorker
	}
	return machineDeployment
}

// group is an autoscaled node group that is yet to be written.
type group struct {
	shape
	name string
}

func (g *generator) group() group { return group{g.shape(), deal(&g.groupNames)} }

func (g group) withoutTemplate(moreAnnotations ...string) string {
	before, _, _ := strings.Cut(g.text, "BOUNDS")
	newLine := before[strings.LastIndex(before, "\n"):]
	annotations := append([]string{minSize + `: "0" # note on the size.`, maxSize + `: "5"`}, moreAnnotations...)
	return strings.NewReplacer("NAME", g.name, "BOUNDS", strings.Join(annotations, newLine)).Replace(g.text)
}

func (g group) templateOf(instanceType string) string {
	return strings.NewReplacer("NAME", g.name, "TYPE", instanceType).Replace(g.template)
}

func (g group) of(instanceType string) string {
	return g.withoutTemplate() + g.templateOf(instanceType)
}

func inNamespace(manifests, namespace string) string {
	return strings.ReplaceAll(manifests, "\nmetadata:\n", "\nmetadata:\n  namespace: "+namespace+"\n")
}

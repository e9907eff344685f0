package flux

import (
	"fmt"
	"strings"
)

const clusterText = `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: prod, namespace: %[1]s}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: prod}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata: {name: prod, namespace: %[1]s}
spec: {region: %[2]s}
`

// clusters puts a cluster of the same name in each namespace, so that a group's namespace shows in its region.
func (g *generator) clusters() {
	regions := shuffled(g, "us-east-1", "us-west-2", "eu-west-1", "eu-central-1", "us-east-2", "ap-south-1")
	for i, namespace := range []string{"default", "flux-system", "tenants", "blue", "green", longNamespace} {
		g.files["cluster/clusters.yaml"] += fmt.Sprintf(clusterText, namespace, regions[i])
	}
}

const longNamespace = "payments-production-eu-west-1-workload-clusters"

const groupText = `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: NAME
  namespace: NAMESPACE
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "5"
spec:
  clusterName: prod
  template:
    spec:
      clusterName: prod
      version: v1.33.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: NAME}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: NAME}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: NAME
  namespace: NAMESPACE
  labels: {pool: POOL}
  annotations: {team: POOL}
spec:
  template:
    spec:
      instanceType: TYPE
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: NAME
  namespace: NAMESPACE
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
          - name: node-labels
            value: LABELS
          - name: register-with-taints
            value: dedicated=batch:NoSchedule
`

// group is an autoscaled MachineDeployment, and its two templates.
type group struct {
	pool, name, namespace string
	instanceType, labels  string
	lacksMaxSize          bool // commonMetadata is to give it
}

func (g *generator) group(name string) group {
	return group{pool: name, name: name, namespace: "default", instanceType: g.instanceType(), labels: "pool=" + name}
}

func (g group) String() string {
	text := groupText
	if g.namespace == "" {
		text = strings.ReplaceAll(text, "  namespace: NAMESPACE\n", "")
	}
	if g.lacksMaxSize {
		text = strings.Replace(text, "    "+maxSize+": \"5\"\n", "", 1)
	}
	blanks := strings.NewReplacer("NAMESPACE", g.namespace, "NAME", g.name, "POOL", g.pool, "TYPE", g.instanceType, "LABELS", g.labels)
	return blanks.Replace(text)
}

// commonMetadata also says whether it gives the groups their upper bound.
func (g *generator) commonMetadata(spec object) (givesMaxSize bool) {
	if g.has("common labels", 6) {
		under(spec, "commonMetadata")["labels"] = object{"fleet": "prod", "pool": "common"}
	}
	if !g.has("common annotations", 4) {
		return false
	}
	annotations := under(under(spec, "commonMetadata"), "annotations")
	switch {
	case g.has("a common instance type", 4):
		annotations["capa-annotator.io/instance-type"] = g.instanceType()
	case g.has("a common skip", 4):
		annotations["capa-annotator.io/skip"] = "label:pool"
	case g.has("a common figure", 4):
		annotations[capacityPrefix+"ephemeral-disk"] = "77Gi"
	default:
		annotations[maxSize] = "9"
		return true
	}
	return false
}

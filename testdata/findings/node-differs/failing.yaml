apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: w
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "5"
spec:
  clusterName: demo
  selector: {}
  template:
    spec:
      clusterName: demo
      version: v1.33.2
      failureDomain: us-east-1a
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: w}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: w}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: w
spec:
  template:
    spec:
      instanceType: m6i.large
      ami: {id: ami-0123456789abcdef0}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: w
spec:
  template:
    spec:
      format: cloud-config
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-17
  annotations:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/owner-kind: MachineSet
    cluster.x-k8s.io/owner-name: w-5fq9d
  labels:
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: ip-10-0-1-17
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m6i.large
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1a
status:
  capacity: {cpu: "2", memory: 7967032Ki, pods: "110"}
  allocatable: {cpu: "2", memory: 6291768Ki, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
  nodeInfo: {kubeletVersion: v1.33.2, osImage: Ubuntu 24.04.2 LTS}

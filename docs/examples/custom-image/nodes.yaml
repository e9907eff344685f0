apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-17
  annotations:
    cluster.x-k8s.io/cluster-name: demo
    cluster.x-k8s.io/owner-kind: MachineSet
    cluster.x-k8s.io/owner-name: small-5fq9d
  labels:
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: ip-10-0-1-17
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m6i.large
    topology.kubernetes.io/region: us-east-1
    topology.kubernetes.io/zone: us-east-1a
spec:
  taints: [{key: hardened, value: "true", effect: NoSchedule}]
status:
  capacity: {cpu: "2", memory: 7967032Ki, pods: "58"}
  allocatable: {cpu: "2", memory: 6291768Ki, pods: "58"}
  conditions: [{type: Ready, status: "True"}]
  nodeInfo: {kubeletVersion: v1.33.2, osImage: Ubuntu 24.04.2 LTS}

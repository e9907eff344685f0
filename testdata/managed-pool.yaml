apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: w
  namespace: default
  annotations:
    cluster.x-k8s.io/replicas-managed-by: external-autoscaler
spec:
  clusterName: c
  template:
    spec:
      clusterName: c
      version: v1.33.2
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: NodeadmConfig, name: w}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSManagedMachinePool, name: w}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedMachinePool
metadata:
  name: w
  namespace: default
spec:
  scaling: {minSize: 0, maxSize: 5}
  amiType: CUSTOM
  labels: {pool: batch}
  availabilityZones: [us-east-1a]
  awsLaunchTemplate:
    instanceType: TYPE
    ami: {eksLookupType: AmazonLinux2023}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: NodeadmConfig
metadata:
  name: w
  namespace: default
spec:
  kubelet:
    flags: []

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
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: w}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata:
  name: w
  namespace: default
spec:
  minSize: 0
  maxSize: 5
  additionalTags:
    k8s.io/cluster-autoscaler/enabled: "true"
  availabilityZones: [us-east-1a]
  awsLaunchTemplate:
    instanceType: m5.large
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

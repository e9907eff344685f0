apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: w
spec:
  clusterName: demo
  replicas: 2
  template:
    spec:
      clusterName: demo
      version: v1.33.2
      bootstrap:
        dataSecretName: ""
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSManagedMachinePool
        name: w
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedMachinePool
metadata:
  name: w
spec:
  instanceType: m5.large
  amiType: AL2023_x86_64_STANDARD
  scaling:
    minSize: 2
    maxSize: 5

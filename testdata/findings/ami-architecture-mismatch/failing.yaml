apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: w
spec:
  clusterName: demo
  template:
    spec:
      clusterName: demo
      version: v1.32.0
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
  instanceType: m6g.large

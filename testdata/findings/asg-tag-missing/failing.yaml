apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: w
  annotations:
    cluster.x-k8s.io/replicas-managed-by: external-autoscaler
spec:
  clusterName: demo
  template:
    spec:
      clusterName: demo
      version: v1.32.0
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfig
          name: w
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachinePool
        name: w
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata:
  name: w
spec:
  minSize: 0
  maxSize: 5
  awsLaunchTemplate:
    instanceType: t3.nano
  mixedInstancesPolicy:
    overrides:
    - instanceType: m5.large
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  name: w
spec:
  joinConfiguration:
    nodeRegistration:
      taints:
      - key: batch
        value: "yes"
        effect: NoSchedule

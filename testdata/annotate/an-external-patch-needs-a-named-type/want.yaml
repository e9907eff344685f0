apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: demo
spec:
  topology:
    classRef:
      name: class
    version: v1.33.2
    workers:
      machineDeployments:
      - class: default
        name: unknown
        metadata:
          annotations:
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '0'
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '5'
      - class: default
        name: named
        metadata:
          annotations:
            capa-annotator.io/instance-type: c5.large
            capa-annotator.io/managed: v1:fwuf7a,kpvfhz,m7mjvu,rhqjc4,s4nt7q
            capacity.cluster-autoscaler.kubernetes.io/cpu: "2"
            capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=c5.large
            capacity.cluster-autoscaler.kubernetes.io/memory: 4096Mi
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: class
spec:
  workers:
    machineDeployments:
    - class: default
      bootstrap:
        templateRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
          kind: KubeadmConfigTemplate
          name: w
      infrastructure:
        templateRef:
          apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
          kind: AWSMachineTemplate
          name: w
  patches:
  - name: webhook
    external:
      generatePatchesExtension: x
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: w
spec:
  template:
    spec:
      instanceType: REPLACEME
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: w
spec:
  template:
    spec: {}

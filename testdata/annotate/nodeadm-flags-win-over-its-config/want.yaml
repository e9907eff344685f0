apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: w
  annotations:
    capa-annotator.io/managed: v1:35avlf,4tztwu,74ss2d,ajthc6,jjpneq,klauhz,lian24,m4cqrh,m7mjvu,rhqjc4,rhxcgy,tbsrlr,xjiqjq
    capacity.cluster-autoscaler.kubernetes.io/cpu: 1800m
    capacity.cluster-autoscaler.kubernetes.io/labels: a=b,kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "40"
    capacity.cluster-autoscaler.kubernetes.io/memory: 6538Mi
    capacity.cluster-autoscaler.kubernetes.io/taints: a:NoSchedule
spec:
  clusterName: demo
  template:
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: NodeadmConfigTemplate
          name: w
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: w
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: w
spec:
  template:
    spec:
      instanceType: m5.large
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: NodeadmConfigTemplate
metadata:
  name: w
spec:
  template:
    spec:
      kubelet:
        config:
          maxPods: 50
          kubeReserved:
            cpu: 200m
          registerWithTaints:
          - key: a
            effect: NoSchedule
        flags:
        - --max-pods=40
        - --node-labels="a=b"
        - --eviction-hard=memory.available<500Mi

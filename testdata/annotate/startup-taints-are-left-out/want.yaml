apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: w
  annotations:
    capa-annotator.io/managed: v1:4uklpa,6kvddb,774mek,ajthc6,fwuf7a,jkiwbm,m7mjvu,rhqjc4
    capacity.cluster-autoscaler.kubernetes.io/cpu: "2"
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large
    capacity.cluster-autoscaler.kubernetes.io/memory: 8192Mi
    capacity.cluster-autoscaler.kubernetes.io/taints: flag:NoExecute,machine=1:NoSchedule
spec:
  clusterName: demo
  template:
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: w
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: w
      taints:
      - key: machine
        value: '1'
        effect: NoSchedule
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
kind: KubeadmConfigTemplate
metadata:
  name: w
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            register-with-taints: flag:NoExecute,ebs.csi.aws.com/agent-not-ready:NoExecute
          taints:
          - key: node.cluster.x-k8s.io/uninitialized
            effect: NoSchedule
          - key: node.cilium.io/agent-not-ready
            effect: NoSchedule
          - key: example.com/boot
            effect: NoSchedule
          - key: registered
            effect: PreferNoSchedule

apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: w
  annotations:
    capa-annotator.io/managed: v1:64nsby,7zy52t,ajthc6,dn7wo7,f5dloj,gta6wm,hroxlz,m7mjvu,neh3my,orhgn7,os6p4k,rhqjc4,rrxm4a,tad2sm,v4jbpi
    capacity.cluster-autoscaler.kubernetes.io/cpu: 1930m
    capacity.cluster-autoscaler.kubernetes.io/csi-driver: ebs.csi.aws.com=26
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 17396Mi
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node.kubernetes.io/instance-type=m5.large
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "29"
    capacity.cluster-autoscaler.kubernetes.io/memory: 6938Mi
    machine.openshift.io/GPU: "0"
    machine.openshift.io/memoryMb: "8192"
    machine.openshift.io/vCPU: "2"
spec:
  clusterName: demo
  template:
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: EKSConfigTemplate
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
      rootVolume:
        size: 20
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: EKSConfigTemplate
metadata:
  name: w
spec:
  template:
    spec: {}

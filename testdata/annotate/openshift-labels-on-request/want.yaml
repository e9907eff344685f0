apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: w
  namespace: openshift-machine-api
  annotations:
    capa-annotator.io/managed: v1:2i2c4d,2tf7ba,7p4unr,eqjlqy,fd6r4k,fyqdo3,jhd6bq,m7mjvu,mraw2a,n4bhk3,r42daw,r6kdsi,rhqjc4,tk2fwd,w6q55v
    capacity.cluster-autoscaler.kubernetes.io/cpu: 7500m
    capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 108646Mi
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64,kubernetes.io/os=linux,node-role.kubernetes.io/edge=,node-role.kubernetes.io/worker=,node.kubernetes.io/instance-type=c5d.2xlarge,topology.ebs.csi.aws.com/zone=us-east-1-nyc-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1-nyc-1a
    capacity.cluster-autoscaler.kubernetes.io/maxPods: "250"
    capacity.cluster-autoscaler.kubernetes.io/memory: 14256Mi
spec:
  template:
    spec:
      metadata:
        labels:
          node-role.kubernetes.io/edge: ''
      taints:
      - key: node-role.kubernetes.io/edge
        effect: NoSchedule
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: c5d.2xlarge
          placement:
            region: us-east-1
            availabilityZone: us-east-1-nyc-1a
          blockDevices:
          - ebs:
              volumeSize: 120

apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: gpu
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "4"
spec:
  clusterName: demo
  selector:
    matchLabels: {}
  template:
    spec:
      clusterName: demo
      version: v1.33.2
      failureDomain: us-east-1a
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: NodeadmConfigTemplate
          name: gpu
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: gpu
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: gpu
spec:
  template:
    spec:
      instanceType: g5.xlarge
      iamInstanceProfile: nodes.cluster-api-provider-aws.sigs.k8s.io
      cloudInit:
        insecureSkipSecretsManager: true
      ami:
        eksLookupType: AmazonLinux2023GPU
      rootVolume:
        size: 100
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: NodeadmConfigTemplate
metadata:
  name: gpu
spec:
  template:
    spec:
      kubelet:
        flags:
        - --node-labels=cluster-api/accelerator=a10g
        - --register-with-taints=nvidia.com/gpu:NoSchedule

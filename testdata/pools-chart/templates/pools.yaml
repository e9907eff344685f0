{{- range $name, $pool := .Values.pools }}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "5"
    capa-annotator.io/values-path: pools.{{ $name }}.annotations
    {{- with $pool.annotations }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  clusterName: p
  selector: {}
  template:
    spec:
      clusterName: p
      version: v1.33.2
      failureDomain: eu-west-1a
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: {{ $.Release.Name }}-{{ $name }}
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: {{ $.Release.Name }}-{{ $name }}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
spec:
  template:
    spec: {}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
spec:
  template:
    spec:
      instanceType: {{ $pool.type }}
{{- end }}

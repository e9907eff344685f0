apiVersion: capa-annotator.io/v1
kind: CapacityAnnotator
metadata: {name: capacity}
spec:
  dialects: [autoscaler, openshift]
  resources: allocatable
  existing: keep
  defaultRegion: us-east-1
  ebsCSI: true
  startupTaints: [example.com/boot]
  syncMachineLabels: ['^team/']
  openshiftLabels: true
  snapshot: snapshot.txt
  instanceTypes: [{name: m9z.large, vcpus: 2, memoryMiB: 8192, architecture: arm64}]
  severity: {template-missing: warning, overlay-changes-node: ignore}

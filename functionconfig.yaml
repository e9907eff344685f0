# yaml-language-server: $schema=docs/schemas/config.json
#
# Every option. Those that are set show their defaults; the others have none.
apiVersion: capa-annotator.io/v1
kind: CapacityAnnotator
metadata:
  name: capacity
  annotations:
    # For kustomize: a program on PATH.
    config.kubernetes.io/function: |
      exec:
        path: capa-annotator
    config.kubernetes.io/local-config: "true"
spec:
  # The upstream autoscaler reads only the first; OpenShift's reads both.
  # Add asg-tags for pools under its aws provider; changing tags can replace nodes.
  dialects: [autoscaler, openshift]

  # capacity is the instance's nominal size; allocatable is what is left for pods.
  resources: capacity

  # A flat share for the memory that the kernel never sees, instead of the model.
  # memoryOverheadPercent: 7.5

  # Your entries that differ from the derived ones: keep, replace or fail.
  existing: keep

  # For groups whose region the manifests do not give.
  # defaultRegion: us-east-1

  # The family of custom images: al2, al2023, bottlerocket, ubuntu, flatcar, rhcos, talos or windows; or a name in images.
  # defaultImage: ubuntu

  # What custom images reserve, label and taint. `capa-annotator learn` works it out from real Nodes.
  # images: [{name: hardened, family: ubuntu, amiIDs: [ami-0123456789abcdef0], systemReserved: {memory: 1Gi}, maxPods: 58}]

  # Leave groups in other namespaces alone.
  # onlyNamespace: team-a

  # Write the EBS volume limit.
  ebsCSI: false

  # Keys of more taints that are gone once a node is ready.
  # startupTaints: [example.com/boot]

  # As Cluster API's --additional-sync-machine-labels.
  # syncMachineLabels: ['^team/']

  # Write every label on OpenShift MachineSets, and not the arch label alone.
  openshiftLabels: false

  # Instead of the embedded snapshot. A container function cannot read it.
  # snapshot: ec2-snapshot.txt

  # Added to the snapshot, or merged into its entry field by field.
  # instanceTypes: [{name: m9z.large, vcpus: 2, memoryMiB: 8192, architecture: arm64}]

  # By finding code: error, warning, info or ignore.
  # severity: {template-missing: warning}

  # Values for ${NAME}. The text keeps the variable.
  # vars: {AWS_NODE_MACHINE_TYPE: m5.large}

  # The URLs under which Flux knows this repository, instead of the git remotes and the URL of flux-system.
  # repositoryURLs: [https://example.com/team/fleet]

  # Paths that are neither judged nor written, as in a .gitignore beside this file.
  # ignore: [examples/, vendor/]

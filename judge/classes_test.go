package judge

import (
	"fmt"
	"strings"
)

const seededClass = `apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: c}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterTemplate, name: c}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: c}
    machineInfrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: w}
  workers:
    machineDeployments:
    - class: one
      bootstrap: &bootstrap
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: w}
      infrastructure: &infrastructure
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: w}
    - {class: two, bootstrap: *bootstrap, infrastructure: *infrastructure, metadata: {labels: {tier: big}}}
  variables:
  - {name: type, required: true, schema: {openAPIV3Schema: {type: string, default: c5.large, minLength: 3}}}
  - {name: big, required: false, schema: {openAPIV3Schema: {type: boolean}}}
  - name: disk
    required: false
    schema: {openAPIV3Schema: {type: object, default: {}, properties: {size: {type: integer, default: 40, maximum: 500}}}}
  patches:
%s---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSClusterTemplate
metadata: {name: c}
spec: {template: {spec: {region: us-east-1}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: c}
spec: {template: {spec: {kubeadmConfigSpec: {format: cloud-config}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: w}
spec: {template: {spec: {instanceType: m5.large, rootVolume: {size: 20}}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: w}
spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: v, value: "2"}]}}}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: demo}
spec:
  topology:
    classRef: {name: c}
    version: v1.33.2
    variables: [%s]
    workers:
      machineDeployments:
      - {class: one, name: a, replicas: 2}
      - {class: two, name: b, variables: {overrides: [%s]}}
`

var machineOperations = []string{
	`{op: replace, path: @/instanceType, valueFrom: {variable: type}}`,
	`{op: add, path: @/instanceType, value: r6g.xlarge}`,
	`{op: add, path: @/instanceType, valueFrom: {template: '{{ if .big }}m5.4xlarge{{ else }}{{ .type }}{{ end }}'}}`,
	`{op: add, path: @/instanceType, valueFrom: {template: '{{ ternary "t3.large" "t3.small" (eq .builtin.machineDeployment.topologyName "a") }}'}}`,
	`{op: add, path: @/instanceType, valueFrom: {template: '{{ $n := .builtin.machineDeployment.name }}c5.{{ if hasPrefix "demo-a" $n }}2x{{ end }}large'}}`,
	`{op: add, path: @/instanceType, valueFrom: {template: 'm5.{{ dig "machineDeployment" "replicas" 8 .builtin }}xlarge'}}`,
	`{op: add, path: @/instanceType, valueFrom: {template: '{{ if eq (dig "machineDeployment" "metadata" "labels" "tier" "" .builtin) "big" }}r5{{ else }}c5{{ end }}.large'}}`,
	`{op: replace, path: @/rootVolume/size, valueFrom: {variable: disk.size}}`,
	`{op: add, path: @/rootVolume, valueFrom: {template: 'size: {{ mul .disk.size 2 }}'}}`,
	`{op: add, path: @/rootVolume, valueFrom: {variable: disk}}`,
	`{op: add, path: @/additionalTags, valueFrom: {template: 'group: {{ .builtin.machineDeployment.name }}'}}`,
	`{op: replace, path: @/rootVolume/size, valueFrom: {template: '{{ .disk.size }}'}}`,
	`{op: add, path: @/publicIP, valueFrom: {variable: big}}`,
	`{op: remove, path: @/rootVolume}`,
	`{op: add, path: @/tenancy, valueFrom: {variable: type}}`,
}

var bootstrapOperations = []string{
	`{op: add, path: @/kubeletExtraArgs/-, valueFrom: {template: '{name: node-labels, value: "pool={{ .builtin.machineDeployment.topologyName }}"}'}}`,
	`{op: add, path: @/kubeletExtraArgs/0, value: {name: max-pods, value: "58"}}`,
	`{op: add, path: @/taints, valueFrom: {template: '[{key: {{ .builtin.cluster.name }}, value: {{ .builtin.machineDeployment.class }}, effect: NoSchedule}]'}}`,
	`{op: replace, path: @/kubeletExtraArgs, valueFrom: {template: '[{name: node-labels, value: "v={{ .builtin.machineDeployment.version | trimPrefix "v" }}"}]'}}`,
}

// class gives a ClusterClass with up to four patches, its templates, and a Cluster of it.
func (d dice) class() string {
	var patches strings.Builder
	for i := range 1 + d.IntN(4) {
		target := "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate"
		operation := strings.ReplaceAll(pick(d, machineOperations...), "@", "/spec/template/spec")
		if d.IntN(3) == 0 {
			target = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate"
			operation = strings.ReplaceAll(pick(d, bootstrapOperations...), "@", "/spec/template/spec/joinConfiguration/nodeRegistration")
		}
		condition := pick(d, "true", "true", "{{ .big }}", "{{ if .big }}true{{ end }}", `{{ semverCompare ">=1.33" .builtin.cluster.topology.version }}`)
		fmt.Fprintf(&patches, `  - name: p%d
    enabledIf: '%s'
    definitions:
    - selector: {%s, matchResources: {machineDeploymentClass: {names: [%s]}}}
      jsonPatches: [%s]
`, i, condition, target, pick(d, "one", "two", "one, two", `"*"`, `"t*"`), operation)
	}
	values := []string{"{name: type, value: m6i.2xlarge}", "{name: big, value: true}", "{name: big, value: false}", "{name: disk, value: {size: 80}}"}
	given := pick(d, values...)
	if d.IntN(12) == 0 {
		given = pick(d, "{name: disk, value: {size: 900}}", "{name: bgi, value: true}", `{name: big, value: "yes"}`)
	}
	return fmt.Sprintf(seededClass, &patches, given, pick(d, values...))
}

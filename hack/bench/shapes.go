//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// shape is an input whose cost must grow no faster than its size.
type shape struct {
	name string
	size int

	text func(size int) string
}

var shapes = []shape{
	{name: "clusters of one class", size: 300, text: func(size int) string { return classFleet(size, 30) }},
	{name: "patches of one class", size: 1000, text: func(size int) string { return classFleet(1, size) }},
	{name: "groups in a list on one line", size: 1000, text: flowList},
	{name: "labels of one group", size: 10000, text: labelledGroup},
}

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

const machineTemplate = `---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: w}
spec: {template: {spec: {instanceType: m5.large, additionalTags: {}}}}
`

const flowGroup = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: w#}, spec: {template: {spec: {` +
	`bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: EKSConfigTemplate, name: w}}, ` +
	`infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: w}}}}}`

func flowList(groups int) string {
	return "{apiVersion: v1, kind: List, items: [" + repeated(groups, flowGroup+", ") + "]}\n" + machineTemplate
}

// labelledGroup has each label as the user's entry too, so that both lists are compared.
func labelledGroup(labels int) string {
	list := repeated(labels, "k#=v,") + "last=v"
	annotated := `name: w, annotations: {capacity.cluster-autoscaler.kubernetes.io/labels: "` + list + `"}`
	return strings.Replace(flowGroup, "name: w#", annotated, 1) + "\n" + machineTemplate + `---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: EKSConfigTemplate
metadata: {name: w}
spec: {template: {spec: {kubeletExtraArgs: {node-labels: "` + list + `"}}}}
`
}

func classFleet(clusters, patches int) string {
	return machineTemplate + `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: class}
spec:
  workers:
    machineDeployments:
    - class: default
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: w}
  patches:
` + repeated(patches, `  - name: p#
    definitions:
    - selector:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: AWSMachineTemplate
        matchResources: {machineDeploymentClass: {names: [default]}}
      jsonPatches:
      - op: add
        path: /spec/template/spec/additionalTags/t#
        valueFrom: {template: "{{ .builtin.cluster.name }}-#"}
`) + repeated(clusters, `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: c#}
spec:
  topology:
    classRef: {name: class}
    version: v1.33.2
    workers:
      machineDeployments:
      - class: default
        name: a
`)
}

// compareShapes runs each shape at its size and at ten times that.
func (b *bench) compareShapes() error {
	for _, s := range shapes {
		var trials []trial
		for _, size := range []int{10 * s.size, s.size} {
			path := filepath.Join(b.folder, fmt.Sprintf("shape-%d.yaml", size))
			if err := os.WriteFile(path, []byte(s.text(size)), 0o600); err != nil {
				return err
			}
			trials = append(trials, trial{program: b.built(fmt.Sprint(size), "capa-annotator"), input: path, repeats: 1})
		}
		costs, err := table(s.name, trials, 5)
		if err != nil {
			return err
		}
		b.judge("ten times the "+s.name+": CPU time", float64(costs[0].cpu)/float64(costs[1].cpu), 12)
		b.judge("ten times the "+s.name+": memory", costs[0].mib/costs[1].mib, 11)
	}
	return nil
}

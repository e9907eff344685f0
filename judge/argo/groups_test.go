package argo

import (
	"maps"
	"strings"
)

const (
	capacityPrefix = "capacity.cluster-autoscaler.kubernetes.io/"
	record         = "capa-annotator.io/managed"
)

// deployedGroup is a node group in a build.
type deployedGroup struct {
	id, name     string
	isWorker     bool // of a topology
	instanceType string
	annotations  object
}

func (b build) groups() (groups []deployedGroup) {
	for _, o := range b.objects() {
		namespace := textAt(o, "metadata", "namespace")
		switch o["kind"] {
		case "MachineDeployment", "MachinePool":
			group := deployedGroup{id: idOf(o), name: nameOf(o), annotations: annotationsOf(o)}
			group.instanceType = b.typeOf(namespace, at(o, "spec", "template", "spec", "infrastructureRef"))
			groups = append(groups, group)
		case "Cluster":
			class := b[id("ClusterClass", namespace, textAt(o, "spec", "topology", "classRef", "name"))]
			template := at(listAt(class, "spec", "workers", "machineDeployments")[0], "infrastructure", "templateRef")
			for _, worker := range listAt(o, "spec", "topology", "workers", "machineDeployments") {
				group := deployedGroup{name: textAt(worker, "name"), isWorker: true, annotations: annotationsOf(worker)}
				group.id, group.instanceType = id("MachineDeployment", namespace, group.name), b.typeOf(namespace, template)
				groups = append(groups, group)
			}
		}
	}
	return groups
}

func (b build) group(id string) deployedGroup {
	for _, group := range b.groups() {
		if group.id == id {
			return group
		}
	}
	return deployedGroup{}
}

func (b build) typeOf(namespace string, reference any) string {
	template := b[id(textAt(reference, "kind"), namespace, textAt(reference, "name"))]
	if template["kind"] == "AWSMachinePool" {
		return textAt(template, "spec", "awsLaunchTemplate", "instanceType")
	}
	return textAt(template, "spec", "template", "spec", "instanceType")
}

func annotationsOf(o any) object {
	annotations, _ := at(o, "metadata", "annotations").(object)
	return annotations
}

func isFigure(key string) bool {
	return strings.HasPrefix(key, capacityPrefix) || strings.HasPrefix(key, "machine.openshift.io/")
}

// figures gives the annotations that tell the autoscaler of the node.
func (g deployedGroup) figures() object {
	figures := object{}
	maps.Copy(figures, g.annotations)
	maps.DeleteFunc(figures, func(key string, _ any) bool { return !isFigure(key) })
	return figures
}

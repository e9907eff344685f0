package flux

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/judge/flux/controllers"
)

const (
	capacityPrefix = "capacity.cluster-autoscaler.kubernetes.io/"
	minSize        = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"
	maxSize        = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"
	record         = "capa-annotator.io/managed"
)

func isGroup(o controllers.Object) bool { return o.GetKind() == "MachineDeployment" }

func groupsIn(objects []controllers.Object) []controllers.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o controllers.Object) bool { return !isGroup(o) })
}

func boundsOf(group controllers.Object) [2]string {
	annotations := group.GetAnnotations()
	return [2]string{annotations[minSize], annotations[maxSize]}
}

func isFigure(key string) bool {
	return strings.HasPrefix(key, capacityPrefix) || strings.HasPrefix(key, "machine.openshift.io/")
}

// figuresOf gives each thing that the group's annotations say of its node: a value, a label or a taint.
func figuresOf(group controllers.Object) (figures []string) {
	for key, value := range group.GetAnnotations() {
		if !isFigure(key) {
			continue
		}
		for item := range strings.SplitSeq(value, ",") {
			figures = append(figures, key+": "+item)
		}
	}
	slices.Sort(figures)
	return figures
}

func lacksCapacity(group controllers.Object) bool {
	return group.GetAnnotations()[capacityPrefix+"cpu"] == ""
}

// byID gives the objects without our record, and without the other annotations that are to be left out.
func byID(objects []controllers.Object, leftOut func(key string) bool) map[string]object {
	indexed := map[string]object{}
	for _, o := range objects {
		annotations := map[string]string{}
		maps.Copy(annotations, o.GetAnnotations())
		maps.DeleteFunc(annotations, func(key, _ string) bool { return key == record || leftOut(key) })
		o = o.DeepCopy()
		o.SetAnnotations(annotations)
		indexed[controllers.ID(o)] = o.Object
	}
	return indexed
}

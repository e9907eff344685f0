package fit

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/node"
)

// workload is the pod that a resource would create.
type workload struct {
	resource *manifest.Resource
	spec     corev1.PodSpec
	requests corev1.ResourceList
	// affinity is nil without a required node affinity.
	affinity *nodeaffinity.NodeSelector
}

// podSpecOf gives false for a resource that makes no pods.
func podSpecOf(r *manifest.Resource) (manifest.Field, bool) {
	switch {
	case r.Is("", "Pod"):
		return r.Get("spec"), true
	case r.Is("batch", "CronJob"):
		return r.Get("spec", "jobTemplate", "spec", "template", "spec"), true
	case r.Is("batch", "Job"),
		r.Group == "apps" && slices.Contains([]string{"Deployment", "StatefulSet", "ReplicaSet", "DaemonSet"}, r.Kind):
		return r.Get("spec", "template", "spec"), true
	}
	return manifest.Field{}, false
}

func readWorkload(spec manifest.Field) (*workload, error) {
	w := &workload{resource: spec.Resource()}
	if duplicate := w.resource.DuplicateKey(); duplicate != nil {
		return nil, fmt.Errorf("%s: %s", duplicate.Place, duplicate.Message)
	}
	if err := checkQuantities(spec); err != nil {
		return nil, err
	}
	if err := spec.Decode(&w.spec); err != nil {
		return nil, fmt.Errorf("%s: not a pod's spec: %w", spec.Place(), err)
	}
	if len(w.spec.Containers) == 0 {
		return nil, fmt.Errorf("%s: the pod has no containers", spec.Place())
	}
	if required := w.requiredAffinity(); required != nil {
		var err error
		w.affinity, err = nodeaffinity.NewNodeSelector(required)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Get("affinity", "nodeAffinity").Place(), err)
		}
	}
	w.defaultRequests()
	w.requests = resourcehelper.PodRequests(&corev1.Pod{Spec: w.spec}, resourcehelper.PodResourcesOptions{})
	return w, nil
}

// checkQuantities names the place of a bad one, which decoding would not.
func checkQuantities(spec manifest.Field) error {
	for _, holder := range slices.Concat(spec.Get("containers").Items(), spec.Get("initContainers").Items(), []manifest.Field{spec}) {
		for _, list := range []manifest.Field{holder.Get("resources", "requests"), holder.Get("resources", "limits"), holder.Get("overhead")} {
			for _, value := range list.Entries() {
				if _, ok := node.ParseQuantity(value.Text()); !ok && value.Exists() {
					return fmt.Errorf("%s: %q is not a quantity, such as 500m or 2Gi", value.Place(), value.Text())
				}
			}
		}
	}
	return nil
}

func (w *workload) requiredAffinity() *corev1.NodeSelector {
	if a := w.spec.Affinity; a != nil && a.NodeAffinity != nil {
		return a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return nil
}

// defaultRequests does as the API server: a limit with no request is the request.
func (w *workload) defaultRequests() {
	for _, containers := range [][]corev1.Container{w.spec.Containers, w.spec.InitContainers} {
		for i := range containers {
			requestLimits(&containers[i].Resources, nil)
		}
	}
	if w.spec.Resources != nil {
		requestLimits(
			w.spec.Resources,
			resourcehelper.AggregateContainerRequests(&corev1.Pod{Spec: w.spec}, resourcehelper.PodResourcesOptions{}),
		)
	}
}

func requestLimits(r *corev1.ResourceRequirements, except corev1.ResourceList) {
	for name, limit := range r.Limits {
		_, requested := r.Requests[name]
		if _, excepted := except[name]; requested || excepted {
			continue
		}
		if r.Requests == nil {
			r.Requests = corev1.ResourceList{}
		}
		r.Requests[name] = limit
	}
}

// notEvaluated lists the constraints that depend on more than one node and one pod.
func (w *workload) notEvaluated() []string {
	s, constraints := w.spec, []string{}
	note := func(applies bool, constraint string) {
		if applies {
			constraints = append(constraints, constraint)
		}
	}
	note(s.Affinity != nil && s.Affinity.PodAffinity != nil, "pod affinity")
	note(s.Affinity != nil && s.Affinity.PodAntiAffinity != nil, "pod anti-affinity")
	note(len(s.TopologySpreadConstraints) > 0, "topology spread")
	note(
		w.resource.Get("spec", "volumeClaimTemplates").Exists() || slices.ContainsFunc(s.Volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim != nil || v.Ephemeral != nil || v.AWSElasticBlockStore != nil
		}),
		"volumes",
	)
	note(slices.ContainsFunc(s.Containers, func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 || s.HostNetwork })
	}), "host ports")
	note(len(s.ResourceClaims) > 0, "resource claims")
	note(s.RuntimeClassName != nil, "the runtime class's overhead and scheduling")
	note(s.NodeName != "", "nodeName")
	note(len(s.SchedulingGates) > 0, "scheduling gates")
	return constraints
}

package fit

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// workload is the pod that a resource would create.
type workload struct {
	resource     *manifest.Resource
	at           manifest.Field
	field, title string
	spec         corev1.PodSpec
	// writtenRequests are the requests before a limit stands in for one.
	requests, writtenRequests corev1.ResourceList
	needs                     []need
	selectorKeys, spreadKeys  []string
	selectors                 []selector
	volumeLabels              []volumeLabel
	// blocks keep the pod from waking any group; pauses do so only for now.
	blocks, pauses []obstacle
	// caveats go with every yes.
	caveats []string
	// unseen names what would take objects that were not given.
	unseen []string
}

func readWorkload(spec manifest.Field) (*workload, error) {
	w := &workload{resource: spec.Resource(), at: spec, field: spec.Path(), title: spec.Resource().String()}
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
	w.writtenRequests = resourcehelper.PodRequests(&corev1.Pod{Spec: w.spec}, resourcehelper.PodResourcesOptions{})
	w.defaultRequests()
	w.requests = resourcehelper.PodRequests(&corev1.Pod{Spec: w.spec}, resourcehelper.PodResourcesOptions{})
	w.needs = needsOf(w.requests)
	return w, w.readPlacement()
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

// defaultRequests does as the API server: a limit with no request is the request.
func (w *workload) defaultRequests() {
	for _, containers := range [][]corev1.Container{w.spec.Containers, w.spec.InitContainers} {
		for i := range containers {
			requestLimits(&containers[i].Resources, nil)
		}
	}
	if w.spec.Resources != nil {
		pod := &corev1.Pod{Spec: w.spec}
		ofContainers := resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{})
		requestLimits(w.spec.Resources, ofContainers)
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

// notEvaluated lists the constraints that depend on more than was given.
func (w *workload) notEvaluated() []string {
	s, constraints := w.spec, []string{}
	note := func(applies bool, constraint string) {
		if applies {
			constraints = append(constraints, constraint)
		}
	}
	note(s.Affinity != nil && s.Affinity.PodAffinity != nil, "pod affinity")
	note(s.Affinity != nil && s.Affinity.PodAntiAffinity != nil, "pod anti-affinity")
	note(w.spreadKeys != nil, "topology spread")
	constraints = append(constraints, w.unseen...)
	note(slices.ContainsFunc(s.Containers, func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 || s.HostNetwork })
	}), "host ports")
	note(len(s.ResourceClaims) > 0, "resource claims")
	note(s.RuntimeClassName != nil, "the runtime class's overhead and scheduling")
	note(s.NodeName != "", "nodeName")
	note(len(s.SchedulingGates) > 0 && !isDumpedPod(w.resource), "scheduling gates")
	return constraints
}

// readGates is for a pod that is there: the autoscaler passes over it until its gates are lifted.
func (w *workload) readGates() {
	if gates := w.spec.SchedulingGates; len(gates) > 0 && isDumpedPod(w.resource) {
		reason := "gate: the pod is held back by the scheduling gate " + gates[0].Name
		w.pauses = append(w.pauses, obstacle{reason: reason, change: "have the gate's owner lift it"})
	}
}

func (w *workload) readPlacement() error {
	w.selectorKeys = slices.Sorted(maps.Keys(w.spec.NodeSelector))
	for _, spread := range w.spec.TopologySpreadConstraints {
		if spread.WhenUnsatisfiable != corev1.ScheduleAnyway {
			w.spreadKeys = append(w.spreadKeys, spread.TopologyKey)
		}
	}
	a := w.spec.Affinity
	if a == nil || a.NodeAffinity == nil || a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}
	return w.require(a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution, w.at.Get("affinity", "nodeAffinity"),
		"affinity", "give the nodes the labels of the pod's node affinity, or loosen it")
}

func (w *workload) require(terms *corev1.NodeSelector, at manifest.Field, origin, change string) error {
	s, err := newSelector(terms, origin, change)
	if err != nil {
		return fmt.Errorf("%s: %w", at.Place(), err)
	}
	w.selectors = append(w.selectors, s)
	return nil
}

// Package fit answers "will this pod wake a group, and if not, why not?". It
// judges twice: on the node that the autoscaler will imagine, and on the one
// that would boot.
package fit

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// Verdict is the answer for one workload and one group.
type Verdict string

// The verdicts.
const (
	Yes      Verdict = "yes"
	Marginal Verdict = "marginal"
	No       Verdict = "no"
	// Misfit is a pod that would wake a node, and then not fit on it.
	Misfit  Verdict = "wakes-but-cannot-fit"
	Unknown Verdict = "unknown"
)

// Answer is the output of fit.
type Answer struct {
	Workloads []Workload `json:"workloads"`
}

// Workload is the answer for one resource's pod.
type Workload struct {
	Kind      string              `json:"kind"`
	Name      string              `json:"name"`
	Namespace string              `json:"namespace"`
	Requests  corev1.ResourceList `json:"requests"`
	// Fits says that some group's verdict is yes or marginal.
	Fits         bool     `json:"fits"`
	Groups       []Group  `json:"groups"`
	NotEvaluated []string `json:"notEvaluated"`
	Notes        []string `json:"notes"`

	title string
}

// Group is the answer for one group.
type Group struct {
	Kind      string   `json:"kind"`
	Name      string   `json:"name"`
	Namespace string   `json:"namespace"`
	Cluster   string   `json:"cluster"`
	Verdict   Verdict  `json:"verdict"`
	Reasons   []string `json:"reasons"`
	// Imagined and Real are null for a node that cannot be built.
	Imagined *Judgement `json:"imagined"`
	Real     *Judgement `json:"real"`

	title string
}

// Judge tries each workload among resources on each group. DaemonSets among
// them take their share of every node that they would run on.
func Judge(resources []*manifest.Resource, f *fleet.Fleet) (Answer, error) {
	var workloads, daemons []*workload
	for _, r := range resources {
		spec, ok := podSpecOf(r)
		if !ok {
			continue
		}
		w, err := readWorkload(spec)
		switch {
		case err != nil:
			return Answer{}, err
		case r.Kind == "DaemonSet":
			daemons = append(daemons, w)
		default:
			workloads = append(workloads, w)
		}
	}
	if workloads == nil {
		return Answer{}, errors.New("the workload has no Pod, Deployment, StatefulSet, ReplicaSet, Job or CronJob")
	}
	var answer Answer
	for _, w := range workloads {
		out := Workload{
			Kind: w.resource.Kind, Name: w.resource.Name, Namespace: w.resource.Namespace, Requests: w.requests,
			Groups: []Group{}, NotEvaluated: w.notEvaluated(), Notes: uncarried(w), title: w.resource.String(),
		}
		for _, g := range f.Groups {
			judged := judgeGroup(w, g, daemons)
			out.Groups = append(out.Groups, judged)
			out.Fits = out.Fits || judged.Verdict == Yes || judged.Verdict == Marginal
		}
		answer.Workloads = append(answer.Workloads, out)
	}
	return answer, nil
}

func uncarried(w *workload) []string {
	notes := []string{}
	for _, name := range slices.Sorted(maps.Keys(w.requests)) {
		if name != corev1.ResourceCPU && name != corev1.ResourceMemory && name != corev1.ResourceEphemeralStorage &&
			!catalog.IsAccelerator(string(name)) {
			notes = append(
				notes,
				fmt.Sprintf(
					"no annotation carries %s, unless it is a group's one gpu-type, so the pod wakes no other group from zero",
					name,
				),
			)
		}
	}
	return notes
}

func judgeGroup(w *workload, g *fleet.Group, daemons []*workload) Group {
	out := Group{
		Kind:      g.Declared.Kind,
		Name:      g.Declared.Name,
		Namespace: g.Declared.Namespace(),
		Cluster:   g.Declared.Cluster.Name,
		Reasons:   []string{},
		title:     g.Declared.Title(),
	}
	var obstacles []string
	template, ignored := imagined(g)
	if ignored == "" && !g.Declared.ScaledElsewhere() {
		out.Imagined = template.withDaemons(daemons).judge(w)
		obstacles = out.Imagined.Reasons
	}
	if g.Node != nil {
		actual := booted(g.Node)
		out.Reasons = append(actual.trust(template, w), g.Node.Unfollowed...)
		out.Real = actual.withDaemons(daemons).judge(w)
	}
	switch {
	case g.Declared.ScaledElsewhere():
		out.Reasons = append(out.Reasons, "another autoscaler sizes this pool, so only the real node is judged")
		if out.Real != nil && out.Real.refused {
			obstacles = out.Real.Reasons
		}
	case !g.Declared.Scaling.Autoscaled() && !g.Declared.Scaling.Max.Placeholder():
		obstacles = append([]string{"the group has no max size, so the autoscaler never wakes it"}, obstacles...)
	case ignored != "" && g.Node != nil:
		obstacles = []string{ignored}
	}
	var why []string
	switch {
	case len(obstacles) > 0:
		out.Verdict = No
		out.Reasons = obstacles
	case out.Real == nil:
		out.Verdict = Unknown
		why = []string{g.Problem}
	case out.Real.refused:
		out.Verdict = Misfit
		why = onRealNode(out.Real.Reasons, "")
	case len(out.Real.Marginal) > 0:
		out.Verdict = Marginal
		why = onRealNode(out.Real.Marginal, ", within the model's error")
	default:
		out.Verdict = Yes
	}
	out.Reasons = slices.Insert(out.Reasons, 0, why...)
	return out
}

func onRealNode(reasons []string, suffix string) (worded []string) {
	for _, reason := range reasons {
		worded = append(worded, "on the real node, "+reason+suffix)
	}
	return worded
}

// Failed reports whether a workload fits nowhere.
func (a Answer) Failed() bool {
	return slices.ContainsFunc(a.Workloads, func(w Workload) bool { return !w.Fits })
}

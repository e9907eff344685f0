// Package fit answers "will this pod wake a group, and if not, why not?". It
// judges twice: on the node that the autoscaler imagines, and on the one that would boot.
package fit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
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
	// PassedOver names the resources that were given and not judged, with the reason.
	PassedOver []string        `json:"passedOver"`
	Coverage   *fleet.Coverage `json:"coverage,omitempty" jsonschema:"only for a folder"`

	unfolded bool
}

// Workload is the answer for one pod template.
type Workload struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Field is where the pod's spec stands in the resource.
	Field    string              `json:"field"`
	Requests corev1.ResourceList `json:"requests"`
	// Fits says that some group's verdict is yes or marginal.
	Fits         bool     `json:"fits"`
	Groups       []Group  `json:"groups"`
	NotEvaluated []string `json:"notEvaluated"`
	Notes        []string `json:"notes"`
	// Nearest is set for a pod that fits nowhere.
	Nearest *Nearest `json:"nearest,omitempty"`
	// SmallestSize is set for such a pod if another instance type of a group's family would hold it.
	SmallestSize *Size `json:"smallestSize,omitempty"`

	title string
}

// Group is the answer for one group.
type Group struct {
	*Identity
	Verdict Verdict  `json:"verdict"`
	Reasons []string `json:"reasons"`
	// OnceAnnotated says that the group would not wake as it stands.
	OnceAnnotated bool `json:"onceAnnotated,omitempty"`
	// Node names the real Node that was believed.
	Node string `json:"node,omitempty"`
	// Imagined and Real are null for a node that cannot be built.
	Imagined *Judgement `json:"imagined"`
	Real     *Judgement `json:"real"`
}

// Identity names a group.
type Identity struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Cluster   string `json:"cluster"`
	File      string `json:"file"`
	Root      string `json:"root,omitempty"`

	// where tells the groups of several clusters or files apart.
	title, where string
}

// Options say how to judge.
type Options struct {
	// AsIs judges the groups as they stand, and not as they would be once annotated.
	AsIs bool
	// Verbose keeps a row for each group of a large fleet.
	Verbose bool
	// Dumped has the Nodes and Machines that came with the workload. The fleet has them too.
	Dumped []*manifest.Resource
}

// Judge tries each workload among resources on each group. DaemonSets among
// them take their share of every node that they would run on.
func Judge(resources []*manifest.Resource, f *fleet.Fleet, options Options) (Answer, error) {
	given, err := readGiven(resources, options)
	if err != nil {
		return Answer{}, err
	}
	groups, elsewhere := groupsAtHome(f, options.Dumped)
	targets := targetsOf(groups, given.daemons, options.AsIs)
	return Answer{
		Coverage:   f.Coverage,
		Workloads:  parallel.Map(given.workloads, func(w *workload) Workload { return judgeWorkload(w, targets) }),
		PassedOver: append(given.passedOver, elsewhere...),
		unfolded:   options.Verbose,
	}, nil
}

func judgeWorkload(w *workload, targets []*target) Workload {
	out := Workload{
		Kind: w.resource.Kind, Name: w.resource.Name, Namespace: w.resource.Namespace, Field: w.field, title: w.title,
		Requests: w.requests, Groups: make([]Group, len(targets)), NotEvaluated: w.notEvaluated(), Notes: []string{},
	}
	for i, t := range targets {
		out.Groups[i] = t.judge(w)
		out.Fits = out.Fits || out.Groups[i].Verdict == Yes || out.Groups[i].Verdict == Marginal
	}
	if !out.Fits {
		out.Notes = uncarried(w)
		ranked := rank(w, targets)
		if len(ranked) > 0 {
			out.Nearest = &Nearest{Identity: ranked[0].identity, Changes: ranked[0].changes}
		}
		out.SmallestSize = smallestSize(w, ranked)
	}
	return out
}

func uncarried(w *workload) []string {
	notes := []string{}
	for _, need := range w.needs {
		name := string(need.name)
		isExtended := strings.ContainsAny(name, "/-") && need.name != corev1.ResourceEphemeralStorage
		if isExtended && !catalog.IsAccelerator(name) {
			notes = append(notes, "only a group's one gpu-type, its template's status.capacity or a pool's tag can carry "+name)
		}
	}
	return notes
}

// Failed reports whether a workload fits nowhere.
func (a Answer) Failed() bool {
	return slices.ContainsFunc(a.Workloads, func(w Workload) bool { return !w.Fits })
}

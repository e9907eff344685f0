package fit

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Nearest is the group that takes the fewest changes to wake.
type Nearest struct {
	*Identity
	Changes []string `json:"changes"`
}

// ranking is how far a group is from taking a pod.
type ranking struct {
	*target
	changes   []string
	shortfall float64
}

// rank puts the nearest group first.
func rank(w *workload, targets []*target) (ranked []ranking) {
	for _, t := range targets {
		if t.real != nil {
			changes, shortfall := t.changesFor(w)
			ranked = append(ranked, ranking{target: t, changes: changes, shortfall: shortfall})
		}
	}
	slices.SortStableFunc(ranked, func(a, b ranking) int {
		return cmp.Or(cmp.Compare(len(a.changes), len(b.changes)), cmp.Compare(a.shortfall, b.shortfall))
	})
	return ranked
}

// changesFor lists what it takes for the pod to wake the group and fit. shortfall is the share of its requests that the node lacks.
func (t *target) changesFor(w *workload) (changes []string, shortfall float64) {
	onReal := t.real.judge(w)
	obstacles := t.hindrances(w)
	if onReal.refused {
		obstacles = append(obstacles, onReal.obstacles...)
	}
	switch {
	case w.selects(templateLabel):
		obstacles = append(obstacles, obstacle{change: "drop the pod's rule on " + templateLabel + ", which no real node has"})
	case t.standing != nil && !t.standing.isReal:
		obstacles = append(obstacles, t.misconceptions(w, onReal)...)
	case t.standing != nil && t.example != nil && !onReal.refused && !t.standing.admits(w):
		obstacles = append(obstacles, obstacle{change: "replace the Node " + t.example.Name + ", which the autoscaler copies"})
	}
	for _, o := range obstacles {
		if !slices.Contains(changes, o.change) {
			changes = append(changes, o.change)
		}
	}
	return changes, onReal.shortfall
}

// misconceptions are the obstacles that only the imagined node has.
func (t *target) misconceptions(w *workload, onReal *Judgement) (obstacles []obstacle) {
	if t.annotated.ignored != nil {
		return []obstacle{*t.annotated.ignored}
	}
	remaining := t.annotated.judge(w).obstacles
	if t.asIs && (t.standing.ignored != nil || len(t.standing.judge(w).obstacles) > len(remaining)) {
		obstacles = append(obstacles, obstacle{change: runAnnotate})
	}
	for _, o := range remaining {
		isReal := slices.ContainsFunc(onReal.obstacles, func(other obstacle) bool { return other.change == o.change })
		switch {
		case isReal || o.subject == corev1.ResourceCPU: // its kube-proxy may be what is in the way
		case t.Declared.ReadsTags() && o.subject == taintSubject && t.Declared.Taints != nil: // no tag hides one that EKS tells of
		case t.Declared.ReadsTags():
			o.change = "correct the pool's node-template tags, which --dialects asg-tags writes"
		case o.subject != corev1.ResourceEphemeralStorage && o.subject != spreadSubject:
			o.change = "correct the group's own annotations, which hide what the node has (" + o.reason + ")"
		}
		obstacles = append(obstacles, o)
	}
	return obstacles
}

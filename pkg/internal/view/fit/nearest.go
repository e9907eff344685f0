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

func nearest(w *workload, targets []*target) (best *Nearest) {
	bestShortfall := 0.0
	for _, t := range targets {
		if t.real == nil {
			continue
		}
		changes, shortfall := t.changesFor(w)
		if best == nil || cmp.Or(cmp.Compare(len(changes), len(best.Changes)), cmp.Compare(shortfall, bestShortfall)) < 0 {
			best = &Nearest{Identity: t.identity, Changes: changes}
			bestShortfall = shortfall
		}
	}
	return best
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
		obstacles = append(obstacles, obstacle{change: "drop the pod's rule on " + templateLabel + ", which only an imagined node has"})
	case t.standing != nil && !t.standing.isReal:
		obstacles = append(obstacles, t.misconceptions(w, onReal)...)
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
			o.change = "correct the pool's node-template tags, which the dialect asg-tags writes"
		case o.subject != corev1.ResourceEphemeralStorage && o.subject != spreadSubject:
			o.change = "correct the group's own annotations, which hide what the node has (" + o.reason + ")"
		}
		obstacles = append(obstacles, o)
	}
	return obstacles
}

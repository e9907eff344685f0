package learn

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

func podsOf(s sample) int64 {
	pods, _ := node.Reported(s.Allocatable, string(corev1.ResourcePods))
	return pods
}

// learnPods takes the least limit among the Nodes whose bootstrap config does not set it.
func (l *lesson) learnPods() {
	witnesses := slices.DeleteFunc(slices.Clone(l.samples), func(s sample) bool {
		isConfigs := s.Predicted.MaxPods.Source.Place.Resource != nil && podsOf(s) == s.Predicted.Pods()
		return podsOf(s) == 0 || isConfigs || s.Predicted.MaxPods.Source.Bootstrap == node.OnConfig
	})
	hasFewer := slices.ContainsFunc(witnesses, func(s sample) bool { return podsOf(s) < l.predicted(s).Pods() })
	hasMore := slices.ContainsFunc(witnesses, func(s sample) bool { return podsOf(s) > l.predicted(s).Pods() })
	if !hasFewer && (!hasMore || !l.isNew()) {
		return
	}
	least := slices.MinFunc(witnesses, func(a, b sample) int { return cmp.Compare(podsOf(a), podsOf(b)) })
	// A limit under that of the Node's addresses may go by addresses too, and so be lower on a smaller type.
	raised := slices.DeleteFunc(slices.Clone(l.groups), func(g *fleet.Group) bool {
		present := g.Node.OfProfile(l.profile).MaxPods
		// A mixed pool's Node speaks only for its own type.
		isShown := func(s sample) bool { return s.Group == g && l.predicted(s).Pods() == present.Value }
		return !hasFewer || !present.Known || present.Value >= podsOf(least) ||
			present.Source.Bootstrap == node.OnConfig || slices.ContainsFunc(witnesses, isShown)
	})
	l.profile.MaxPods = int(podsOf(least))
	withLeast := slices.DeleteFunc(slices.Clone(witnesses), func(s sample) bool { return podsOf(s) != podsOf(least) })
	lines := []string{"From " + nodesOf(withLeast) + ".", "Taken to be fixed, at the least that was seen."}
	if len(withLeast) < len(witnesses) {
		isCovered := func(g *fleet.Group) bool {
			return slices.ContainsFunc(witnesses, func(s sample) bool { return isAsLarge(g.Node, s.Predicted) })
		}
		lines = append(lines, l.warnOfSize("the pod limit", "varies", slices.DeleteFunc(slices.Clone(l.groups), isCovered)))
	}
	if len(raised) > 0 {
		const format = "the pod limit of %s rises to %d, which may be more than its addresses allow; if so, set max-pods in its bootstrap config"
		l.advise(format, titlesOf(raised), l.profile.MaxPods)
		lines = append(lines, "It may be too high for "+titlesOf(raised)+", whose addresses allow fewer.")
	}
	l.comment([]string{"maxPods"}, lines...)
}

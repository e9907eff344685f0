package learn

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// reservation is one resource of a lesson.
type reservation struct {
	*lesson
	node.Figure
	// witnesses are the Nodes that report it, of groups that predict it.
	witnesses []sample
}

func (l *lesson) learnReservations() {
	for _, figure := range node.Figures {
		r := reservation{lesson: l, Figure: figure}
		var odd []sample
		for _, s := range l.samples {
			switch _, ok := node.Reported(s.Allocatable, figure.Name); {
			case !ok || !figure.Of(s.Predicted).Allocatable.Known:
			case s.HasOtherCapacity(figure):
				odd = append(odd, s)
			default:
				r.witnesses = append(r.witnesses, s)
			}
		}
		if odd != nil {
			l.advise("left out the %s of %s: its capacity is not the group's, and no reservation explains that", figure.Name, nodesOf(odd))
		}
		if r.witnesses != nil {
			r.learn()
		}
	}
}

func (r reservation) isDisk() bool { return r.Name == string(corev1.ResourceEphemeralStorage) }

// mostUnseenMiB bounds what is added for an image whose kernel sees less than others, as RHEL's does by up to 240 MiB.
const mostUnseenMiB = 256

// excess is how much more a profile must reserve for a Node. It leaves the model its margin on what
// the kernel or the file system takes, so that the figure holds for other sizes too.
func (r reservation) excess(s sample, p image.Profile) int64 {
	predicted := r.Of(s.Predicted.OfProfile(p))
	actual, _ := node.Reported(s.Allocatable, r.Name)
	capacity, ok := node.Reported(s.Capacity, r.Name)
	excess := predicted.Allocatable.Value - actual
	switch {
	case r.isDisk() && excess <= 0:
		return 0 // its eviction threshold is a share, so a larger disk also has more reserved
	case ok && capacity >= predicted.Visible:
		return excess + capacity - predicted.Visible
	case excess > 0 && !r.isDisk():
		return excess + min(predicted.MayExceed, mostUnseenMiB) // it has used up the margin
	}
	return excess
}

// worst gives the largest excess among some Nodes, and those that have it.
func (r reservation) worst(samples []sample, p image.Profile) (most int64, having []sample) {
	for _, s := range samples {
		switch excess := r.excess(s, p); {
		case having == nil || excess > most:
			most, having = excess, []sample{s}
		case excess == most:
			having = append(having, s)
		}
	}
	return most, having
}

func (r reservation) learn() {
	slots := slotsOf(r.Figure)
	most, _ := r.worst(r.witnesses, r.profile)
	// A Node's figures are rounded to MiB.
	const rounding = 1
	isLess := most < 0 && (r.Signal == "" || most < -rounding)
	if most <= 0 && (!r.isNew() || !isLess) {
		return
	}
	if r.isNew() && (isLess || r.contradictsRule(slots)) {
		r.dropFamilys(slots[:2])
	}
	for _, s := range r.ranked(slots) {
		r.fill(s)
	}
}

// contradictsRule reports whether a family's rule, by which larger nodes reserve more, does not hold for the image.
func (r reservation) contradictsRule(slots []slot) bool {
	family := r.predicted(r.witnesses[0]).Family()
	if !slots[0].grows(family) && !slots[1].grows(family) {
		return false
	}
	isGuess := family == image.Unknown
	withoutRule := slots[1].set(slots[0].set(r.profile, "0"), "0")
	return isGuess || r.spread(withoutRule) < r.spread(r.profile)
}

// spread is how far the Nodes disagree on what a profile lacks.
func (r reservation) spread(p image.Profile) int64 {
	var excesses []int64
	for _, s := range r.witnesses {
		excesses = append(excesses, r.excess(s, p))
	}
	return slices.Max(excesses) - slices.Min(excesses)
}

// dropFamilys takes away the family's own reservations.
func (r reservation) dropFamilys(slots []slot) {
	for _, s := range slots {
		emptied := s.set(r.profile, "0")
		changes := func(w sample) bool { return r.excess(w, emptied) != r.excess(w, r.profile) }
		if slices.ContainsFunc(r.witnesses, changes) {
			r.profile = emptied
			r.comment([]string{s.setting, s.key}, "The family's own figure does not hold for "+nodesOf(r.witnesses)+".")
		}
	}
}

// left is what a node would have for pods under a profile.
func (r reservation) left(n *node.Node, p image.Profile) int64 {
	return r.Of(n.OfProfile(p)).Allocatable.Value
}

// reaches reports whether a slot counts for a node, which it does not where the bootstrap config sets it.
func (r reservation) reaches(s slot, n *node.Node) bool {
	return r.left(n, s.set(r.profile, "0")) != r.left(n, s.set(r.profile, r.Format(1)))
}

// ranked puts first the slots that reach the most groups, and of those the ones that hide no rule of the family's.
func (r reservation) ranked(slots []slot) []slot {
	cost := map[string]int{}
	for _, s := range slots {
		for _, g := range r.groups {
			if r.Of(g.Node).Allocatable.Known && !r.reaches(s, g.Node) {
				cost[s.setting] += 2
			}
		}
		stated := (*s.in(&r.profile))[s.key]
		if node.IsShare(stated) || stated == "" && s.grows(r.predicted(r.witnesses[0]).Family()) {
			cost[s.setting]++
		}
	}
	return slices.SortedStableFunc(slices.Values(slots), func(a, b slot) int { return cmp.Compare(cost[a.setting], cost[b.setting]) })
}

// fill raises a slot until no Node that it reaches has less than is predicted.
func (r reservation) fill(s slot) {
	reached := slices.DeleteFunc(slices.Clone(r.witnesses), func(w sample) bool { return !r.reaches(s, w.Predicted) })
	if lacking, _ := r.worst(reached, r.profile); lacking <= 0 {
		return
	}
	emptied := s.set(r.profile, "0")
	amount, having := r.worst(reached, emptied)
	for _, g := range r.groups { // a share or a rule that it replaces may give a larger node more
		amount = max(amount, r.left(g.Node, emptied)-r.left(g.Node, r.profile))
	}
	r.profile = s.set(r.profile, r.Format(amount))
	lines := []string{"From " + nodesOf(having) + ".", "Taken to be fixed, at the largest that was seen."}
	if r.grows(reached, emptied) {
		lines = append(lines, r.warnOfSize("the reservation of "+r.Name, "grows", r.beyond()))
	}
	if r.Name == string(corev1.ResourceMemory) && slices.ContainsFunc(having, hasHugePages) {
		lines = append(lines, "It includes huge pages, which may be one group's own.")
		r.advise("the memory that %s lacks includes huge pages; if only its group has those, lower the figure", nodesOf(having))
	}
	r.comment([]string{s.setting, s.key}, lines...)
}

func hasHugePages(s sample) bool {
	for name := range s.Capacity {
		if amount, _ := node.Reported(s.Capacity, name); amount > 0 && strings.HasPrefix(name, corev1.ResourceHugePagesPrefix) {
			return true
		}
	}
	return false
}

package learn

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// grows reports whether a larger Node lacks more than a smaller one, by more than the model's margin explains.
func (r reservation) grows(samples []sample, p image.Profile) bool {
	size := func(s sample) int64 { return r.Of(s.Predicted).Capacity.Value }
	// What its kernel does not see is no part of a Node's reservation.
	lack := func(s sample) int64 {
		capacity, ok := node.Reported(s.Capacity, r.Name)
		if !ok || r.isDisk() {
			return r.excess(s, p)
		}
		actual, _ := node.Reported(s.Allocatable, r.Name)
		return capacity - actual - (r.Of(s.Predicted).Visible - r.left(s.Predicted, p))
	}
	largest := slices.MaxFunc(samples, func(a, b sample) int { return cmp.Or(cmp.Compare(lack(a), lack(b)), cmp.Compare(size(a), size(b))) })
	margin := int64(0)
	if r.Signal != "" {
		margin = size(largest) / 1000
	}
	most := lack(largest)
	return slices.ContainsFunc(samples, func(s sample) bool {
		isSmaller := size(s) < size(largest) || s.Predicted.CPU.Capacity.Value < largest.Predicted.CPU.Capacity.Value
		return isSmaller && lack(s)+margin < most
	})
}

// beyond gives the groups that are larger than every Node that was seen.
func (r reservation) beyond() []*fleet.Group {
	return slices.DeleteFunc(slices.Clone(r.groups), func(g *fleet.Group) bool {
		return slices.ContainsFunc(r.witnesses, func(s sample) bool {
			if r.isDisk() {
				return s.Predicted.Disk.Capacity.Value >= g.Node.Disk.Capacity.Value
			}
			return isAsLarge(s.Predicted, g.Node)
		})
	})
}

func isAsLarge(a, b *node.Node) bool {
	return a.CPU.Capacity.Value >= b.CPU.Capacity.Value && a.Memory.Capacity.Value >= b.Memory.Capacity.Value
}

// warnOfSize tells of a figure that the Nodes show not to be fixed, in the advice and in the line that it gives.
func (l *lesson) warnOfSize(subject, verb string, atRisk []*fleet.Group) string {
	if len(atRisk) == 0 {
		l.advise("%s %s with the node's size, so the prediction is too low for some groups; to mend that, %s", subject, verb, splitAdvice)
		return "But it " + verb + " with the node's size, so the prediction is too low for some groups."
	}
	consequence := " with the node's size, so the prediction may be too high for " + titlesOf(atRisk)
	l.advise("%s %s%s; %s", subject, verb, consequence, splitAdvice)
	return "But it " + verb + consequence + "."
}

package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// tally counts the groups that a unit deploys.
type tally struct{ checked, unchecked, skipped int }

func (t *tally) add(other tally) {
	t.checked += other.checked
	t.unchecked += other.unchecked
	t.skipped += other.skipped
}

// coversFolder reports whether the run answers for all that is deployed from some folder.
func (job Job) coversFolder() bool { return job.Repository != nil && job.Repository.Tree.NamesFolder() }

// coverage is nil for a run on files or a pipe.
func (job Job) coverage(verdicts []verdict) *fleet.Coverage {
	if !job.coversFolder() {
		return nil
	}
	c := &fleet.Coverage{NotSeenWhole: []fleet.UnseenRoot{}}
	for _, v := range verdicts {
		c.GroupsChecked += v.tally.checked
		c.GroupsNotChecked += v.tally.unchecked
		c.GroupsSkipped += v.tally.skipped
		switch {
		case !v.isRoot():
			c.GroupsInFiles += v.tally.checked
		case v.tally.checked > 0:
			c.Roots++
		}
		if p, matters := v.hindrance(); p != nil {
			root := fleet.UnseenRoot{Root: v.Source.Label(), File: p.Place.Resource.File, Line: p.Place.Line, Reason: p.Reason, MayHoldGroups: matters}
			c.NotSeenWhole = append(c.NotSeenWhole, root)
		}
	}
	return c
}

// hindrance gives the weightiest reason that a root was not seen whole, or nil. A value that no group lacks is none.
func (v verdict) hindrance() (p *source.Problem, matters bool) {
	u := v.Source
	if u.Failure != nil {
		return u.Failure, u.ShowsGroups()
	}
	isSeenAnyway := func(gap source.Gap) bool { return gap.Effect == source.HidesValues && !v.matters(gap) }
	gaps := slices.DeleteFunc(slices.Clone(u.Gaps), isSeenAnyway)
	if len(gaps) == 0 {
		return nil, false
	}
	i := slices.IndexFunc(gaps, v.matters)
	return &gaps[max(i, 0)].Problem, i >= 0
}

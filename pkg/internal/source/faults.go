package source

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Problem is something that hinders a build. How much it matters depends on the groups, so it is no finding yet.
type Problem struct {
	Place  finding.Place
	Reason string
	// IsShared says that the reason names its cause, such as a chart, which other places may meet too.
	IsShared bool
}

// At makes a problem whose cause is at its place.
func At(place finding.Place, format string, args ...any) Problem {
	return Problem{Place: place, Reason: fmt.Sprintf(format, args...)}
}

// Shared makes a problem whose cause its reason names.
func Shared(place finding.Place, format string, args ...any) Problem {
	p := At(place, format, args...)
	p.IsShared = true
	return p
}

// Gap is something that a build had to leave out, or cannot know.
type Gap struct {
	Problem
	Effect Effect
	// MayHoldGroups says that what was left out shows signs of a node group.
	MayHoldGroups bool
	// NeedsHelm says that leave to run Helm would close it.
	NeedsHelm bool
}

// WithStalePatch is for a root that is not built, and yet holds a generated patch.
func (gap Gap) WithStalePatch() Gap {
	gap.Reason += ". Its generated patch may be stale: correct that, or remove the patch"
	gap.MayHoldGroups = true
	gap.IsShared = false
	return gap
}

// Effect is how the real build may differ from ours, for a gap.
type Effect int

// The effects.
const (
	// HidesResources may add any resource, and HidesOthers only those that have nothing to do with a node.
	HidesResources Effect = iota
	HidesOthers
	// HidesValues leaves a placeholder, or nothing, where a value would be.
	HidesValues
	// ChangesNodes may give any group another node than we see.
	ChangesNodes
	// StopsSome makes some versions of the deployer refuse the root.
	// StopsOrSpoils also makes the rest deploy a node group with a part missing.
	StopsSome
	StopsOrSpoils
)

// Faults is what went wrong with a build, or with a part of one.
type Faults struct {
	// Failure is the first reason that it does not build.
	Failure *Problem
	Gaps    []Gap
	// Assumptions are what the build took for granted.
	Assumptions []string
}

// Fail records a failure, unless there is one already.
func (f *Faults) Fail(at finding.Place, format string, args ...any) {
	f.FailFor(At(at, format, args...))
}

// FailFor is Fail for a problem that is worded.
func (f *Faults) FailFor(p Problem) { f.Failure = cmp.Or(f.Failure, &p) }

// FailOn is Fail for an error from reading a file.
func (f *Faults) FailOn(err error) {
	at, cause := manifest.Locate(err)
	f.Fail(at, "%v", cause)
}

// Lack records a gap.
func (f *Faults) Lack(effect Effect, p Problem) { f.Add(Gap{Problem: p, Effect: effect}) }

// Add records gaps. A copy of the faults does not get them.
func (f *Faults) Add(gaps ...Gap) { f.Gaps = append(slices.Clip(f.Gaps), gaps...) }

// Assume records an assumption.
func (f *Faults) Assume(format string, args ...any) {
	f.Assumptions = append(slices.Clip(f.Assumptions), fmt.Sprintf(format, args...))
}

// GapOf gives the first gap with one of some effects, or nil.
func (f *Faults) GapOf(effects ...Effect) *Gap {
	if i := slices.IndexFunc(f.Gaps, func(gap Gap) bool { return slices.Contains(effects, gap.Effect) }); i >= 0 {
		return &f.Gaps[i]
	}
	return nil
}

// HidesResources reports whether the real build may have a part of a node group that ours lacks.
func (f *Faults) HidesResources() bool { return f.GapOf(HidesResources, ChangesNodes) != nil }

// MayHideGroups reports whether something that was left out shows signs of a node group.
func (f *Faults) MayHideGroups() bool {
	return slices.ContainsFunc(f.Gaps, func(gap Gap) bool { return gap.MayHoldGroups })
}

// HidesInput reports whether a template or a value that a group lacks may be in what was left out.
func (f *Faults) HidesInput() bool { return f.GapOf(HidesResources, HidesValues, ChangesNodes) != nil }

// Include takes in the faults of a part.
func (f *Faults) Include(part Faults) {
	f.Failure = cmp.Or(f.Failure, part.Failure)
	f.Add(part.Gaps...)
	f.Assumptions = slices.Concat(f.Assumptions, part.Assumptions)
}

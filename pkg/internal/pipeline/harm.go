package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/annotation"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// harm is what the planned writes would do to a site that they must not.
type harm struct {
	// why is the first reason. It names a field, and never its value, which may be a secret.
	why error
	// breaks says that the site would no longer build.
	breaks bool
	// spoiled has, as their files have them, the resources that would come out wrong, and why.
	spoiled map[*manifest.Resource]error
	// undone has those on which the site's own patch would not work.
	undone []*manifest.Resource
}

var errUndone = errors.New("a replacement, a transformer or an overlay of this object would undo it; keep that away from our annotations and patches")

func (s *site) whyUndone() error { return cmp.Or(s.patch.IfUndone, errUndone) }

// harmFrom takes what the site would become, or nil if no write touches it. It gives nil if all is well.
func (s *site) harmFrom(next *source.Unit) *harm {
	before := s.before()
	if !before.IsBuilt {
		return nil
	}
	h := &harm{spoiled: map[*manifest.Resource]error{}}
	after := before
	if next != nil {
		failure := cmp.Or(next.Failure, next.StalePatch)
		staysStale := next.Failure == nil && s.isLeft && !s.standing().IsBuilt
		if failure != nil && !staysStale {
			h.why = fmt.Errorf("%s would no longer build (%s)", s.Source.Title(), failure.Reason)
			h.breaks = true
			return h
		}
		after = next.Output
		s.compare(before, after, h)
	}
	if !s.isLeft {
		for _, e := range undone(s.edits, after) {
			h.undone = append(h.undone, e.Resource.InFile())
			h.why = cmp.Or(h.why, s.whyUndone())
		}
	}
	if h.why == nil {
		return nil
	}
	return h
}

func (s *site) compare(before, after source.Output, h *harm) {
	successors := byIdentity(after.Resources)
	for _, was := range before.Resources {
		now := successors[identityOf(was)]
		if now != nil && now.Root().Equal(was.Root()) {
			continue
		}
		if fault := s.faultIn(identityOf(was), leavesOf(was), leavesOf(now)); fault != "" {
			why := fmt.Errorf("in %s, %s %s", s.Source.Title(), was, fault)
			h.spoiled[was.InFile()] = why
			h.why = cmp.Or(h.why, why)
		}
	}
	if h.why == nil && len(after.Resources) != len(before.Resources) {
		h.why = fmt.Errorf("%s would gain a resource", s.Source.Title())
	}
}

// faultIn gives "" if each of a resource's values stays as it was, or becomes what the function would make it.
func (s *site) faultIn(id identity, before, after leaves) string {
	if len(after) == 0 {
		return "would be gone, or have another name"
	}
	wanted := leavesAfter(s.expected.bare[id], s.expected.edits[id])
	for _, at := range differing(before, after) {
		certainty := s.expected.certaintyOf(block{resource: id, pointer: at.block})
		isWanted := after[at] == wanted[at]
		switch {
		case annotation.IsRecord(at.key):
		case !annotation.IsFigure(at.key):
			if isRestored := isWanted && !before[at].exists; !isRestored {
				return "would change at " + at.pointer()
			}
		case certainty == unknown:
			return "would get other figures, though its node is not known"
		case certainty == known && !isWanted:
			return "would not get the right value for " + at.key
		}
	}
	return ""
}

func differing(a, b leaves) []leaf {
	all := maps.Clone(a)
	maps.Copy(all, b)
	maps.DeleteFunc(all, func(at leaf, _ scalar) bool { return a[at] == b[at] })
	return slices.SortedFunc(maps.Keys(all), func(x, y leaf) int { return cmp.Compare(x.pointer(), y.pointer()) })
}

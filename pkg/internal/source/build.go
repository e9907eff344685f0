package source

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// mostSelfPatches is how often a root may change its own declaration.
const mostSelfPatches = 3

// buildAsDeployed goes by the copy of its own declaration that an outermost root deploys, since that replaces the first.
func (g *graph) buildAsDeployed(l *lead) {
	g.buildRootsOf(l)
	for range mostSelfPatches {
		own := l.changedCopy()
		if own == nil {
			return
		}
		superseded := slices.Concat(l.units, l.units[0].superseded)
		l.Resource, l.Unfilled = own, l.units[0].Unfilled
		g.findRoots(l)
		g.buildRootsOf(l)
		for _, u := range l.units {
			u.superseded = superseded
		}
	}
}

func (l *lead) changedCopy() *manifest.Resource {
	if l.Resource == nil || l.parent != nil {
		return nil
	}
	for _, u := range l.units {
		for _, r := range u.Resources {
			isOwn := r.InFile() == l.Resource.InFile() && r.Name == l.Resource.Name && r.MayBeIn(l.Resource.Namespace)
			if isOwn && u.Destination == "" && !r.Get("spec").Equal(l.Resource.Get("spec")) {
				return r
			}
		}
	}
	return nil
}

func (g *graph) buildRootsOf(l *lead) {
	var unbuilt []*Unit
	for _, u := range l.units {
		u.isPassedOver = !g.needs(u)
		if u.isPassedOver {
			u.Output = Output{Draft: g.draft, Faults: u.Foreseen}
		} else if earlier := g.earlierBuild(l, u); earlier != nil {
			l.note(earlier.answers)
			g.takeOver(u, earlier)
		} else {
			unbuilt = append(unbuilt, u)
		}
	}
	parallel.EachSlow(unbuilt, (*Unit).IsSlow, func(u *Unit) { u.build(g.draft) })
	for _, u := range l.units {
		u.answers, u.rulings = l.answers, l.rulings
	}
}

// earlierBuild gives one that was made from the same source and the same answers, or nil.
func (g *graph) earlierBuild(l *lead, u *Unit) *Unit {
	for _, earlier := range g.builds[u.buildKey()] {
		if slices.EqualFunc(earlier.rulings, l.rulings, ruling.isLike) && g.informant().confirms(l, earlier.answers) {
			return earlier
		}
	}
	return nil
}

// takeOver takes the root too if it is of this search, since only that can patch its output.
func (g *graph) takeOver(u, earlier *Unit) {
	u.Output = earlier.Output
	if earlier.builtFrom == g.draft {
		u.Root, u.StalePatch, u.builtFrom = earlier.Root, earlier.StalePatch, earlier.builtFrom
	}
}

package source

import (
	"maps"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// A deployer may read what any other root builds, however deep that is. So the search goes in rounds, each with the
// answers of the one before, until none changes. A root is built again only if its own answers have changed.

// rounds is what a search keeps from one round to the next.
type rounds struct {
	Search
	draft *Draft
	// last is the round before, or nil.
	last *graph
	// earlier is the index of the rounds that misjudged a source, and earlierRoots what they built.
	earlier      index
	earlierRoots []*Unit
	// builds has each root as it has been built so far.
	builds  map[buildKey][]*Unit
	remotes parallel.Memo[string, remotes]
	// wanted has the names that deployers have asked for.
	wanted map[string]bool
	// lacksConfigMap says that one has asked for a ConfigMap in vain.
	lacksConfigMap bool
	// deployed has the declarations that looked outermost, until a build revealed a root that deploys their files.
	deployed map[declared]bool
	// uses is set once the search has ended.
	uses map[string]Use
}

// mostRounds ends a search in which a root feeds on its own output.
const mostRounds = 20

// settled gives the last round. What misjudged a source stays as evidence, so a root that pins its own cannot go back and forth.
func (s Search) settled() *graph {
	r := &rounds{Search: s, draft: &Draft{Regenerate: s.Regenerate}, earlier: index{}, builds: map[buildKey][]*Unit{}, wanted: map[string]bool{}}
	r.deployed = map[declared]bool{}
	if s.before != nil {
		r.resume(s.before, s.untouched)
	}
	for round := 1; ; round++ {
		g := &graph{rounds: r, index: index{}, known: map[*manifest.Resource][]*lead{}, followed: map[*manifest.Resource]bool{}}
		g.findAll()
		misled := slices.DeleteFunc(slices.Clone(g.leads), func(l *lead) bool { return g.confirms(l, l.answers) })
		wantsMore := g.noteWants()
		revealsParents := g.noteDeployed()
		switch {
		case round == mostRounds:
			misjudged := slices.DeleteFunc(slices.Clone(g.leads), func(l *lead) bool { return !l.isMisjudged() })
			for _, u := range unitsOf(slices.Concat(misled, misjudged)) {
				u.Lack(ChangesNodes, At(u.Place, "what it reads from its cluster depends on its own output, and does not settle"))
			}
			return g
		case len(misled) > 0 || wantsMore || revealsParents:
		case slices.ContainsFunc(g.leads, (*lead).isMisjudged):
			r.keepAsEvidence(g)
		default:
			return g
		}
		r.last = g
		r.keepBuilds(g.built)
	}
}

// resume starts from the end of a search of the same repository, before some writes.
func (r *rounds) resume(before *graph, untouched []*Unit) {
	r.last = before
	r.keepBuilds(untouched)
	maps.Copy(r.wanted, before.wanted)
	maps.Copy(r.deployed, before.deployed)
	r.lacksConfigMap = before.lacksConfigMap
}

func (r *rounds) keepBuilds(units []*Unit) {
	for _, u := range units {
		r.keepBuilds(u.superseded)
		if !u.isPassedOver {
			r.builds[u.buildKey()] = append(r.builds[u.buildKey()], u)
		}
	}
}

func (r *rounds) keepAsEvidence(g *graph) {
	r.earlierRoots = append(r.earlierRoots, g.built...)
	for key, resources := range g.index {
		r.earlier[key] = append(r.earlier[key], resources...)
	}
}

// noteWants reports whether a root that was passed over may make something that a deployer has asked for.
func (g *graph) noteWants() bool {
	for _, l := range g.leads {
		for q := range l.answers {
			g.wanted[q.name] = true
			g.lacksConfigMap = g.lacksConfigMap || q.kind == "ConfigMap" && g.lookUp(l, q).Resource == nil
		}
	}
	return slices.ContainsFunc(g.built, func(u *Unit) bool { return u.isPassedOver && g.needs(u) })
}

// needs reports whether a root is worth building.
func (r *rounds) needs(u *Unit) bool {
	if !u.IsIdle || u.MakesAny && r.lacksConfigMap {
		return true
	}
	for name := range r.wanted {
		if u.mayMake(name) {
			return true
		}
	}
	return false
}

func (u *Unit) mayMake(name string) bool {
	return slices.ContainsFunc(u.Makes, func(stem string) bool { return strings.Contains(name, stem) })
}

// confirms reports whether a round, as far as it has come, would give a lead these answers.
func (g *graph) confirms(l *lead, given answers) bool {
	for q, answer := range given {
		if !g.lookUp(l, q).isLike(answer) {
			return false
		}
	}
	return true
}

// lookUp cannot tell if a root that would have made or patched the resource does not build.
func (g *graph) lookUp(l *lead, q query) Answer {
	from := located{Resource: l.Resource, unit: l.parent}
	found := g.index.nearest(q, from)
	isMissed := func(u *Unit) bool {
		if found.Resource != nil {
			return found.Original == nil && q.kind != "Secret" && u.patches(found.Resource)
		}
		return q.kind == "ConfigMap" && slices.Contains(u.Generates, q.name) && !u.isInAnotherClusterThan(from)
	}
	if slices.ContainsFunc(g.failed, isMissed) {
		return Answer{IsUnclear: true}
	}
	return found
}

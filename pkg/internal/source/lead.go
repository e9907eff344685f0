package source

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// lead is a declaration, and the roots that it leads to.
type lead struct {
	Declaration
	// parent is the unit that built the declaration, or nil for one in a file as it stands.
	parent *Unit
	units  []*Unit
	// answers has what its deployer looked for in the cluster.
	answers answers
	// ownership is whose source it names, and judge says so anew. That is nil if its deployer did not ask.
	ownership Ownership
	judge     func() Ownership
}

// answers has nil for what was not found.
type answers map[query]*manifest.Resource

// isMisjudged reports whether what has been built since changes the source that it names.
func (l *lead) isMisjudged() bool { return l.judge != nil && !l.judge().isLike(l.ownership) }

func leadsIn(resources []*manifest.Resource, parent *Unit) (leads []*lead) {
	for _, r := range resources {
		leads = append(leads, &lead{Declaration: Declaration{Resource: r}, parent: parent})
	}
	return leads
}

// deploysItself reports whether the declaration is one of those that led to it, as a bootstrap's is.
func (l *lead) deploysItself() bool {
	r := l.Resource
	for u := l.parent; u != nil; u = u.parent {
		own := u.declaration.Resource
		if own == nil {
			continue
		}
		// A namesake that is sent to another cluster is another object, unless one chart's template makes both.
		isNamesake := own.String() == r.String() && (u.route == l.route() || own.File == r.File)
		if own.InFile() == r.InFile() || isNamesake {
			return true
		}
	}
	return false
}

// route lists the destinations of the roots that led to the declaration.
func (l *lead) route() string { return l.parent.onwardRoute() }

// onwardRoute is the route of what the unit deploys. The unit is nil for a file as it stands.
func (u *Unit) onwardRoute() string {
	switch {
	case u == nil:
		return ""
	case u.Destination == "":
		return u.route
	}
	return u.route + " via " + u.Destination
}

func (g *graph) findRoots(l *lead) {
	l.units, l.answers = nil, nil
	l.Nearby = func(kind, namespace, name string) *manifest.Resource {
		q := query{kind: kind, namespace: namespace, name: name}
		if _, isAnswered := l.answers[q]; !isAnswered {
			l.note(answers{q: g.informant().lookUp(l, q)})
		}
		return l.answers[q]
	}
	l.Judge = func(rule func(Evidence) Ownership) Ownership {
		l.judge = func() Ownership { return rule(Evidence{graph: g, lead: l}) }
		l.ownership = l.judge()
		return l.ownership
	}
	for _, deployer := range g.Deployers {
		for _, root := range deployer.Roots(l.Declaration) {
			l.units = append(l.units, g.newUnit(root, l))
		}
	}
}

func (l *lead) note(more answers) {
	if l.answers == nil {
		l.answers = answers{}
	}
	maps.Copy(l.answers, more)
}

// informant is the round that knows most of what the clusters hold.
func (g *graph) informant() *graph { return cmp.Or(g.last, g) }

func (g *graph) newUnit(root Root, l *lead) *Unit {
	u := &Unit{Root: root, Outline: root.Outline(), declaration: l.Declaration, parent: l.parent}
	u.Home = cmp.Or(u.Folder, g.Tree.Real(u.Place.Resource.File))
	u.scope = g.Tree.stableName(filepath.Dir(g.Tree.Real(u.Ancestor().Place.Resource.File)))
	u.route = l.route()
	// Each cluster of a repository may have a resource of this name.
	u.ID = u.scope
	if u.isDeclared() {
		u.ID += u.route + ": " + u.Name
	}
	return u
}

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
		l.Resource = own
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
	for _, u := range l.units {
		u.isPassedOver = !g.needs(u)
		if u.isPassedOver {
			u.Output = Output{Draft: g.draft, Faults: u.Foreseen}
		} else if earlier := g.earlierBuild(l, u); earlier != nil {
			l.note(earlier.answers)
			g.takeOver(u, earlier)
		} else {
			u.build(g.draft)
		}
		u.answers, u.ownership = l.answers, l.ownership
	}
}

// earlierBuild gives one that was made from the same source and the same answers, or nil.
func (g *graph) earlierBuild(l *lead, u *Unit) *Unit {
	for _, earlier := range g.builds[u.buildKey()] {
		if earlier.ownership.isLike(l.ownership) && g.informant().confirms(l, earlier.answers) {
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

func unitsOf(leads []*lead) (units []*Unit) {
	for _, l := range leads {
		units = append(units, l.units...)
	}
	return units
}

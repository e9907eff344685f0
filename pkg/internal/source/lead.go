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
	// rulings has one for each source that its deployer asked about.
	rulings []ruling
}

// ruling is whose a source is. judge says so anew.
type ruling struct {
	Ownership
	judge func() Ownership
}

func (r ruling) isLike(other ruling) bool { return r.Ownership.isLike(other.Ownership) }

type answers map[query]Answer

// isMisjudged reports whether what has been built since changes the source that it names.
func (l *lead) isMisjudged() bool {
	return slices.ContainsFunc(l.rulings, func(r ruling) bool { return !r.judge().isLike(r.Ownership) })
}

func (l *lead) isSlow() bool { return slices.ContainsFunc(l.units, (*Unit).IsSlow) }

func leadsIn(resources []*manifest.Resource, parent *Unit) (leads []*lead) {
	var unfilled []string
	if parent != nil {
		unfilled = parent.Unfilled
	}
	for _, r := range resources {
		leads = append(leads, &lead{Declaration: Declaration{Resource: r, Unfilled: unfilled}, parent: parent})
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

// mostRecursions is how often a chart may lead to another release of itself.
const mostRecursions = 3

// recursesWithoutEnd reports whether one template has made the declaration, and too many of those that led to it.
func (l *lead) recursesWithoutEnd() bool {
	count := 0
	for u := l.parent; u != nil; u = u.parent {
		if own := u.declaration.Resource; own != nil && own.File == l.Resource.File && own.InFile().Source != l.Resource.InFile().Source {
			count++
		}
	}
	return count > mostRecursions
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
	l.units, l.answers, l.rulings = nil, nil, nil
	l.Nearby = func(kind, namespace, name string) Answer {
		q := query{kind: kind, namespace: namespace, name: name}
		if _, isAnswered := l.answers[q]; !isAnswered {
			l.note(answers{q: g.informant().lookUp(l, q)})
		}
		return l.answers[q]
	}
	l.Judge = func(rule func(Evidence) Ownership) Ownership {
		judge := func() Ownership { return rule(Evidence{graph: g, lead: l}) }
		first := ruling{Ownership: judge(), judge: judge}
		l.rulings = append(l.rulings, first)
		return first.Ownership
	}
	l.UseOf = g.useOf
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
	u.Host = cmp.Or(u.Host, u.ID)
	return u
}

func unitsOf(leads []*lead) (units []*Unit) {
	for _, l := range leads {
		units = append(units, l.units...)
	}
	return units
}

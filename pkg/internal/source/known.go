package source

import "slices"

// newLeads gives the declarations that a wave has built, with their roots, less those that were reached by another way.
func (g *graph) newLeads(wave []*lead) (leads []*lead) {
	for _, u := range unitsOf(wave) {
		leads = append(leads, leadsIn(u.Resources, u)...)
	}
	for _, l := range leads {
		g.follow(l)
	}
	leads = slices.DeleteFunc(leads, func(l *lead) bool { return g.isKnown(l) || l.deploysItself() })
	leads = slices.DeleteFunc(g.outline(leads), func(l *lead) bool {
		isEndless := l.recursesWithoutEnd()
		if isEndless {
			l.parent.Lack(HidesResources, Shared(l.Resource.Root().Place(), "%s leads to itself again and again", l.Resource.File))
		}
		return isEndless
	})
	// A root that only gathers may cover several clusters, so it must not stand in for any.
	isGathered := func(l *lead) bool { return !l.parent.Ancestor().isDeclared() }
	isNew := map[*lead]bool{}
	for _, gathered := range []bool{false, true} {
		for _, l := range leads {
			if isGathered(l) == gathered && !g.isKnown(l) {
				isNew[l] = true
				g.known[l.Resource.InFile()] = append(g.known[l.Resource.InFile()], l)
			}
		}
	}
	return slices.DeleteFunc(leads, func(l *lead) bool { return !isNew[l] })
}

func (g *graph) isKnown(l *lead) bool {
	return slices.ContainsFunc(g.known[l.Resource.InFile()], l.isSameAs)
}

// isSameAs reports whether two builds of a declaration are one object of one cluster, reached by two ways.
// Copies in two files are two roots, since each must hold the patch.
// Clusters that share a file each have their own object, whose variables may differ.
func (l *lead) isSameAs(other *lead) bool {
	x, y := l.Resource, other.Resource
	isOneObject := x.Namespace == y.Namespace && x.Name == y.Name && x.Get("spec").Equal(y.Get("spec"))
	return isOneObject && l.route() == other.route() && inOneCluster(l.parent.Ancestor(), other.parent.Ancestor())
}

// inOneCluster takes two outermost roots. It says yes only where one covers the other.
func inOneCluster(a, b *Unit) bool {
	if !a.isDeclared() || !b.isDeclared() {
		return slices.Contains(a.Folders(), b.Folder) || slices.Contains(b.Folders(), a.Folder)
	}
	declaredTogether := a.scope == b.scope && a.Name != b.Name
	return a == b || declaredTogether && (Within(a.Folder, b.Folder) || Within(b.Folder, a.Folder))
}

package source

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/variable"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Search is where to look for roots, and how to build them.
type Search struct {
	Tree      *Tree
	Deployers []Deployer
	// Declaring are the paths of the files that may be roots by themselves, and Manifests the files of resources.
	Declaring []string
	Manifests []*manifest.File
	// RepositoryURLs, unless nil, are all that deployers know this repository by.
	RepositoryURLs []string
	// Vars stand in for the variables in a source that the repository gives no value.
	Vars variable.Values
	// Regenerate leaves out the generated patches, for a caller that will write them anew.
	Regenerate bool
	// Progress, if set, hears of each root that is done. It may be called concurrently.
	Progress func(done, total int)

	// before is the end of a search of the tree before some writes, and untouched its roots that they do not reach.
	before    *graph
	untouched []*Unit
}

// Units gives the files that stand outside every root, and then each root as it builds.
func (s Search) Units() []*Unit { return s.settled().units() }

// graph is one round of a search. It builds roots in waves, since one's output may declare the next.
type graph struct {
	*rounds
	index index
	// leads are those that were followed, and built their roots. failed are those of them that do not build.
	leads         []*lead
	built, failed []*Unit
	// known has, by the resource in its file, the declarations that roots have built.
	known map[*manifest.Resource][]*lead
	// followed has the declarations, as their files have them, that have been dealt with.
	followed map[*manifest.Resource]bool
	done     atomic.Int64
}

// units leaves out a root that was passed over, unless something is known to be wrong with it.
func (g *graph) units() []*Unit {
	g.uses = usesOf(g.built)
	isSilent := func(u *Unit) bool { return u.isPassedOver && u.Failure == nil && u.Gaps == nil }
	roots := slices.DeleteFunc(withoutDeployed(slices.Clone(g.built)), isSilent)
	spreadDoubts(roots, g.Manifests)
	labelNamesakes(roots)
	markRepeats(roots)
	markEditable(roots, g.Manifests)
	return append([]*Unit{outsideRoots(roots, g.Manifests)}, roots...)
}

func (g *graph) findAll() {
	var ofFiles, ofResources []*lead
	for _, path := range g.Declaring {
		ofFiles = append(ofFiles, &lead{Declaration: Declaration{File: path}})
	}
	for _, file := range g.Manifests {
		g.index.add(nil, file.Resources)
		ofResources = append(ofResources, leadsIn(file.Resources, nil)...)
	}
	ofFiles = g.outline(ofFiles)
	ofResources = g.outline(ofResources)
	g.buildAll(slices.DeleteFunc(outermost(slices.Concat(ofFiles, ofResources)), g.isDeployed))

	// What is left builds no folder, is in a cycle, or was hidden by a root that failed.
	for _, isDeployed := range []bool{false, true} {
		for _, l := range ofResources {
			if g.isDeployed(l) == isDeployed && !g.followed[l.Resource] {
				g.buildAll(g.outline([]*lead{l}))
			}
		}
	}
	g.buildUnreached(ofFiles)
}

// buildUnreached takes the outermost first, so that the base of a folder that nothing deploys after all is no root.
func (g *graph) buildUnreached(leads []*lead) {
	reached := foldersOf(g.built)
	isReached := func(l *lead) bool {
		return !slices.ContainsFunc(l.units, func(u *Unit) bool { return !reached[u.Folder] })
	}
	leads = slices.DeleteFunc(leads, isReached)
	for _, l := range slices.Concat(outermost(slices.Clone(leads)), leads) {
		if !isReached(l) {
			g.buildAll([]*lead{l})
			maps.Copy(reached, foldersOf(l.units))
		}
	}
}

// outline finds the roots of each lead, and keeps those that have any.
func (g *graph) outline(leads []*lead) []*lead {
	parallel.Each(leads, g.findRoots)
	return slices.DeleteFunc(leads, func(l *lead) bool { return l.units == nil })
}

func (g *graph) buildAll(wave []*lead) {
	for len(wave) > 0 {
		total := len(g.leads) + len(wave)
		parallel.EachSlow(wave, (*lead).isSlow, func(l *lead) {
			g.buildAsDeployed(l)
			if g.Progress != nil {
				g.Progress(int(g.done.Add(1)), total)
			}
		})
		for _, l := range wave {
			g.follow(l)
			g.leads = append(g.leads, l)
		}
		for _, u := range unitsOf(wave) {
			g.built = append(g.built, u)
			g.index.add(u, u.Resources)
			if u.Failure != nil {
				g.failed = append(g.failed, u)
			}
		}
		wave = g.newLeads(wave)
	}
}

func (g *graph) follow(l *lead) {
	if l.Resource != nil {
		g.followed[l.Resource.InFile()] = true
	}
}

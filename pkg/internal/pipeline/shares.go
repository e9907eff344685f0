package pipeline

import (
	"cmp"
	"errors"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// store is a place in a file that several sites may draw on, with a share for each. One that is left has its present share.
type store struct {
	shares []source.Share
	// open are the sites that get a new patch, and changing those of them that want something else here than they have.
	open, changing []*site
}

// joinShares gives each site the writes to the places that it draws on. If one cannot serve all of its sites, some are left.
// That changes their shares of other places, so it starts again.
func (p *plan) joinShares() {
	for again := true; again; {
		again = false
		for _, s := range p.sites {
			s.joined = nil
		}
		for _, at := range p.sharedStores() {
			isServed := at.join()
			again = again || !isServed
		}
	}
}

func (p *plan) sharedStores() (stores []*store) {
	named := map[string]*store{}
	for _, s := range p.sites {
		shares := s.patch.Shares
		if s.isLeft {
			shares = s.Source.Shares
		}
		for _, share := range shares {
			at := named[share.Store()]
			if at == nil {
				at = &store{}
				named[share.Store()] = at
				stores = append(stores, at)
			}
			at.shares = append(at.shares, share)
			if !s.isLeft {
				at.open = append(at.open, s)
			}
			if !s.isLeft && share.Changes() {
				at.changing = append(at.changing, s)
			}
		}
	}
	return stores
}

func (at *store) join() (isServed bool) {
	if at.open == nil {
		return true
	}
	writes, err := at.shares[0].Join(at.shares)
	if err != nil {
		at.refuse(err)
		return false
	}
	if !writes.IsEmpty() {
		for _, s := range at.concerned() {
			s.joined = append(s.joined, &writes)
		}
	}
	return true
}

// refuse spares the sites that want nothing new here, if any other does.
func (at *store) refuse(why error) {
	sites := at.changing
	if sites == nil {
		sites = at.open
	}
	for _, s := range sites {
		s.patch.Obstacle = why
		if errors.As(why, new(source.SharedError)) {
			s.patch.Obstacle = cmp.Or(s.patch.IfShared, why)
		}
		s.isLeft = true
	}
}

// concerned gives the sites that need a patch or have one. If there is none, the writes remove that of a root which is gone.
func (at *store) concerned() []*site {
	isPlain := func(s *site) bool { return len(s.edits) == 0 && !s.Source.HasPatch }
	if sites := slices.DeleteFunc(slices.Clone(at.open), isPlain); len(sites) > 0 {
		return sites
	}
	return at.open[:1]
}

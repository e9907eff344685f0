package pipeline

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// prove builds from the very bytes that would be stored. While that harms a site, it bars the writes
// that are to blame, and drafts the patches again. Bars are only ever added, so it ends.
func (p *plan) prove() error {
	for {
		harms, err := p.harms()
		if err != nil {
			return err
		}
		isHarmed := func(s *site) bool { return harms[s] != nil }
		barred := p.bars.count()
		for _, s := range p.sites {
			// The harm may be only what it takes over from below.
			if isHarmed(s) && !slices.ContainsFunc(s.below, isHarmed) {
				p.withhold(s, harms[s])
			}
		}
		if i := slices.IndexFunc(p.sites, isHarmed); i >= 0 && p.bars.count() == barred {
			p.leaveAll(nil, harms[p.sites[i]]) // no remedy found anything new to blame
		}
		if p.bars.count() == barred {
			return nil // there is no harm, or no write
		}
		p.draftPatches()
	}
}

func (p *plan) harms() (map[*site]*harm, error) {
	staged, err := p.stage()
	if err != nil {
		return nil, err
	}
	p.staged = staged
	isBeyondHarm := func(s *site) bool { return s.isBlocked || staged[s.Source] == nil && s.edits == nil }
	tried := slices.DeleteFunc(slices.Clone(p.sites), isBeyondHarm)
	parallel.EachSlow(tried, (*site).isSlow, func(s *site) { s.before() })
	p.expect(slices.DeleteFunc(slices.Clone(tried), func(s *site) bool { return staged[s.Source] == nil }))
	found := parallel.Map(tried, func(s *site) *harm { return s.harmFrom(staged[s.Source]) })
	harms := map[*site]*harm{}
	for i, s := range tried {
		harms[s] = found[i]
	}
	for _, s := range p.sites {
		if s.Source.Doubt() != nil && !p.keepsNoPatch(s) {
			harms[s] = p.harmUnseen(s)
		}
	}
	return harms, nil
}

// stage gives what becomes of each unit that the writes touch.
func (p *plan) stage() (map[*source.Unit]*source.Unit, error) {
	writes := source.Writes{Edits: editsIn(p.made)}
	writes.Add(writesOf(p.patched()))
	if writes.IsEmpty() {
		return nil, nil
	}
	return p.Repository.After(writes, p.layers)
}

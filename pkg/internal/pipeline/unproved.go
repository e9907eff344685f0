package pipeline

import (
	"errors"
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// saidError is a reason that the root's own finding gives already.
type saidError struct{ error }

func isSaid(why error) bool { return errors.As(why, new(saidError)) }

// harmUnseen is for a site whose nodes are in doubt. Any figure that it would take over may be wrong.
func (p *plan) harmUnseen(s *site) *harm {
	edits := editsIn(p.readBy(s))
	for _, layer := range s.below {
		if !layer.writes().IsEmpty() {
			edits = append(edits, layer.edits...)
		}
	}
	if edits == nil {
		return nil
	}
	why := fmt.Errorf("%s may change its node, and no trial build can show that the edit is safe (%s)", s.Source.Title(), s.Source.Doubt().Reason)
	if s.Source.Failure == nil {
		why = saidError{why}
	}
	h := &harm{why: why, spoiled: map[*manifest.Resource]error{}}
	for _, e := range edits {
		h.spoiled[e.Resource.InFile()] = why
	}
	return h
}

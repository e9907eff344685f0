package argo

import (
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

// valuesShare is the blocks that one Application wants in some values.
type valuesShare struct {
	layer  *valuesLayer
	wanted blocks
	useOf  func(string) source.Use
}

func (r *release) shareOf(layer *valuesLayer, wanted blocks) source.Share {
	return valuesShare{layer: layer, wanted: wanted, useOf: r.UseOf}
}

func (s valuesShare) Store() string { return s.layer.name }

func (s valuesShare) Changes() bool {
	return !maps.EqualFunc(s.wanted, s.layer.store.present, maps.Equal)
}

// Join writes only if every root that has these values is seen, and wants the same.
func (s valuesShare) Join(all []source.Share) (source.Writes, error) {
	if !slices.ContainsFunc(all, source.Share.Changes) {
		return source.Writes{}, nil
	}
	differs := func(other source.Share) bool {
		return !maps.EqualFunc(s.wanted, other.(valuesShare).wanted, maps.Equal)
	}
	if !slices.ContainsFunc(all, differs) && len(all) >= s.useOf(s.layer.name).Count {
		return s.layer.store.holding(s.wanted)
	}
	return source.Writes{}, source.SharedError("others use " + s.layer.title + " too, and may need what is generated there; delete that by hand")
}

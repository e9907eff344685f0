package node

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

// machine is all that a node follows from. The function for each quantity only reads it.
type machine struct {
	group *declared.Group
	image *image.Family
	// profile is empty if the image has none.
	profile   *image.Profile
	types     []*catalog.InstanceType
	placement Placement
	catalog   *catalog.Catalog
	options   Options
}

// least gives the smallest amount among the group's types, which is all that a
// mixed pool guarantees.
func (m machine) least(of func(*catalog.InstanceType) Amount) Amount {
	var least Amount
	for _, t := range m.types {
		amount := of(t)
		if !amount.Known {
			return Amount{}
		}
		if len(m.types) > 1 {
			amount.Source.Note = t.Name + " has the least: " + amount.Source.Note
		}
		if !least.Known || amount.Value < least.Value {
			least = amount
		}
	}
	return least
}

func (m machine) nominal(figure func(*catalog.InstanceType) int) Amount {
	return m.least(func(t *catalog.InstanceType) Amount { return known(int64(figure(t)), m.catalogSource(t)) })
}

func (m machine) catalogSource(t *catalog.InstanceType) Source {
	isAdded := m.catalog.Added(t.Name)
	isInferred := m.catalog.Inferred(t.Name)
	switch {
	case isAdded && isInferred:
		return Source{Note: t.Name + " in the config's instanceTypes, or else inferred from its name"}
	case isAdded:
		return Source{Note: t.Name + " in the config's instanceTypes"}
	case isInferred:
		return Source{Note: "inferred from the name " + t.Name}
	}
	return Source{Note: t.Name + " in the snapshot of " + m.catalog.Date}
}

// sharedBy gives a property of the first type, and whether all the others have it too.
func sharedBy[V comparable](types []*catalog.InstanceType, property func(*catalog.InstanceType) V) (V, bool) {
	first := property(types[0])
	return first, !slices.ContainsFunc(types, func(t *catalog.InstanceType) bool { return property(t) != first })
}

func known(value int64, source Source) Amount {
	return Amount{Known: true, Value: value, Source: source}
}

// sourceOf tells a stated value from a default that a reader filled in.
func sourceOf(v declared.Value) Source {
	if v.Default {
		return Source{Place: v.Place, Note: "EKS's default"}
	}
	return Source{Place: v.Place}
}

// noProfile stands for that of an image which has none.
var noProfile = &image.Profile{}

func (m machine) profileSource() Source {
	return Source{Note: m.profile.Name + " in the config's images"}
}

package read

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/read/nodegroup"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

func (r *reader) addObject(it item) {
	if it.isRepeat() || it.Name == "" || !source.IsOfNodes(it.Resource) || !it.unit.covers(&it.Resource.Resource) {
		return
	}
	from := it.unit.Source
	handling := from.HandlingOf(it.Resource)
	o := &fleet.Object{
		Resource:           it.Resource,
		Unit:               it.unit.InFleet,
		MayDiffer:          from.MayDiffer(it.Resource),
		RecreatesIfRefused: handling.RecreatesIfRefused,
		AlwaysRecreates:    handling.AlwaysRecreates,
		NeverUpdates:       handling.NeverUpdates,
	}
	o.Home, o.Destination = from.Whereabouts(it.Resource)
	if it.Is(nodegroup.CoreGroup, "Cluster") {
		o.Cluster = it.groups.Cluster(it.Resource)
	}
	r.Objects = append(r.Objects, o)
}

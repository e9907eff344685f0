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
		SendsNoUpdate:      handling.SendsNoUpdate,
	}
	o.Home, o.Destination = from.Whereabouts(it.Resource)
	if it.Is(nodegroup.CoreGroup, "Cluster") {
		for _, resource := range it.groups.Cluster(it.Resource).Sources {
			if resource.Kind == "ClusterClass" {
				o.Class = resource
			}
		}
	}
	r.Objects = append(r.Objects, o)
}

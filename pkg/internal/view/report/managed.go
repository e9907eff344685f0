package report

import (
	"cmp"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

func (inv *inventory) addCAPAManagedGroup(g *declared.Group, group *NodeGroup) {
	out := managedGroup(g, group)
	out.AMIType = cmp.Or(out.AMIType, orNull(g.Machine.Image.EKSType.Text))
	if network := g.Cluster.Network; network != nil {
		out.KubernetesVersion = cmp.Or(out.KubernetesVersion, orNull(network.Version.Text))
	}
	if s := g.Scaling; s.PoolMax.Text != "" {
		out.Min = number(s.PoolMin.Int())
		out.Max = number(s.PoolMax.Int())
	}
	inv.ManagedNodeGroups = append(inv.ManagedNodeGroups, out)
}

// managedGroup fills in what CAPA's and eksctl's groups have alike.
func managedGroup(g *declared.Group, group *NodeGroup) ManagedGroup {
	eks := g.EKSGroup
	out := ManagedGroup{
		Name:              cmp.Or(eks.Name, g.Name),
		AMIType:           orNull(eks.AMIType),
		AMIRelease:        orNull(eks.AMIRelease),
		KubernetesVersion: orNull(g.Version.Text),
		InstanceTypes:     group.InstanceTypes,
		Desired:           number(g.Scaling.Replicas.Int()),
		Min:               group.Min,
		Max:               group.Max,
		Role:              orNull(eks.Role),
		LaunchTemplate:    orNull(eks.LaunchTemplate),
		MaxUnavailable:    orNull(eks.MaxUnavailable),
	}
	if group.Spot != nil {
		out.CapacityType = new(cmp.Or(capacityTypes[strings.ToLower(g.Machine.Market.Text)], "on-demand"))
	}
	for _, taint := range g.Taints {
		out.Taints = append(out.Taints, taint.String())
	}
	return out
}

// capacityTypes has one spelling for each of the APIs', in lower case.
var capacityTypes = map[string]string{
	"spot": "spot", "on-demand": "on-demand", "on_demand": "on-demand", "ondemand": "on-demand",
	"capacityblock": "capacity-block", "capacity_block": "capacity-block", "reserved": "reserved",
}

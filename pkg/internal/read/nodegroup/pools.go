package nodegroup

import (
	"cmp"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (b *builder) readAWSMachinePool(spec manifest.Field) {
	launch := b.object(spec.Get("awsLaunchTemplate"))
	b.readLaunchSettings(launch)
	b.Machine.InstanceProfile = valueOf(spec.Get("awsLaunchTemplate", "iamInstanceProfile"))
	policy := b.object(spec.Get("mixedInstancesPolicy"))
	launchType := spec.Get("awsLaunchTemplate", "instanceType")
	b.Types = b.values(policy.Get("overrides"), "instanceType")
	if b.Types == nil {
		b.setType(launchType)
	} else if b.Machine.Image.Origin != declared.ImageByID {
		b.Machine.Image.ForType = valueOf(launchType)
	}
	share := policy.Get("instancesDistribution", "onDemandPercentageAboveBaseCapacity")
	if percent, ok := share.Int(); ok && percent < 100 {
		b.Machine.Market = presence(share, declared.Spot)
	}
	b.placePool(spec, b.values(spec.Get("subnets"), "id"))
	b.Machine.ChoosesSubnets = slices.ContainsFunc(spec.Get("subnets").Items(), choosesSubnet) || spec.Get("subnets").Text() != ""
	b.Machine.FilteredZones = b.poolFilterZones(spec.Get("subnets"))
	b.Scaling.PoolMin = valueOf(spec.Get("minSize"))
	b.Scaling.PoolMax = valueOf(spec.Get("maxSize"))
}

// placePool follows CAPA: the pool's subnets, else its zones, else the MachinePool's failure domains.
func (b *builder) placePool(spec manifest.Field, subnets []declared.Value) {
	b.Machine.Subnets = subnets
	if zones := slices.Concat(b.values(spec.Get("availabilityZones")), b.one(spec.Get("availabilityZone"))); zones != nil {
		b.Machine.Zones = zones
	}
	switch kind := spec.Get("availabilityZoneSubnetType"); kind.Text() {
	case "private":
		b.Machine.NeedsPrivateSubnet = true
	case "public":
		b.Machine.NeedsPublicSubnet = presence(kind, "set")
	}
}

func (b *builder) readROSAPool(spec manifest.Field) {
	b.setType(spec.Get("instanceType"))
	b.Machine.RootVolumeGiB = b.value(spec.Get("volumeSize"))
	b.Kubelet.ByService = true
	b.ROSAPool = spec.Get("nodePoolName").Text()
	b.Machine.Image.Sizing = declared.Sizing{Reason: sizedByROSA, Release: spec.Get("version").Text()}
	if network := b.Cluster.Network; network != nil {
		b.Machine.Image.Sizing.Release = cmp.Or(spec.Get("version").Text(), network.OpenShiftRelease)
	}
	b.readPoolNodes(spec)
	b.placePool(spec, b.one(spec.Get("subnet")))
	b.Scaling.PoolMin = valueOf(spec.Get("autoscaling", "minReplicas"))
	b.Scaling.PoolMax = valueOf(spec.Get("autoscaling", "maxReplicas"))
}

func (b *builder) readPoolNodes(spec manifest.Field) {
	b.Labels = append(b.Labels, b.labels(spec.Get("labels"), false)...)
	b.Taints = append(b.Taints, b.taints(spec.Get("taints"))...)
}

// poolFilterZones follows CAPA, which puts the filters of all entries into one query.
func (b *builder) poolFilterZones(subnets manifest.Field) (zones []declared.Value) {
	for _, subnet := range subnets.Items() {
		if subnet.Get("id").Exists() {
			continue
		}
		if confined := b.filteredZones(subnet); confined != nil {
			return confined
		}
		zones = []declared.Value{{}}
	}
	return zones
}

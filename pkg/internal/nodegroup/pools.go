package nodegroup

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// What EKS gives a managed node group that does not say.
const (
	defaultManagedType    = "t3.medium"
	defaultAMIType        = "AL2_x86_64"
	defaultLinuxDiskGiB   = 20
	defaultWindowsDiskGiB = 50
)

func (b *builder) readAWSMachinePool(spec manifest.Field) {
	launch := b.object(spec.Get("awsLaunchTemplate"))
	b.readLaunchSettings(launch)
	policy := b.object(spec.Get("mixedInstancesPolicy"))
	b.Types = b.values(policy.Get("overrides"), "instanceType")
	if b.Types == nil {
		b.setType(spec.Get("awsLaunchTemplate", "instanceType"))
	}
	share := policy.Get("instancesDistribution", "onDemandPercentageAboveBaseCapacity")
	if percent, ok := share.Int(); ok && percent < 100 {
		b.Machine.Market = presence(share, declared.Spot)
	}
	b.placePool(b.values(spec.Get("availabilityZones")), b.values(spec.Get("subnets"), "id"))
	b.Scaling.PoolMin = valueOf(spec.Get("minSize"))
	b.Scaling.PoolMax = valueOf(spec.Get("maxSize"))
}

// placePool follows CAPA: the pool's subnets, else its zones, else the MachinePool's failure domains.
func (b *builder) placePool(zones, subnets []declared.Value) {
	b.Machine.Subnets = subnets
	if zones != nil {
		b.Machine.Zones = zones
	}
}

func (b *builder) readManagedPool(spec manifest.Field) {
	m := &b.Machine
	launch := spec.Get("awsLaunchTemplate")
	orDefault := func(f manifest.Field, fallback string) declared.Value {
		return b.value(f).Or(declared.Value{Text: fallback, Place: f.Place(), Default: true})
	}
	b.Types = []declared.Value{orDefault(spec.Get("instanceType").Or(launch.Get("instanceType")), defaultManagedType)}

	amiType := orDefault(spec.Get("amiType"), defaultAMIType)
	diskGiB := defaultLinuxDiskGiB
	if strings.HasPrefix(amiType.Text, "WINDOWS_") {
		m.Image.Windows = amiType
		diskGiB = defaultWindowsDiskGiB
	}
	if launch.Exists() {
		b.readLaunchSettings(b.object(launch))
		m.RootVolumeGiB = m.RootVolumeGiB.Or(b.value(spec.Get("diskSize")))
	} else {
		m.RootVolumeGiB = orDefault(spec.Get("diskSize"), strconv.Itoa(diskGiB))
	}
	m.Image.Custom = m.Image.Custom || amiType.Text == "CUSTOM" || amiType.Placeholder()
	// A launch template chooses its own image, so only a stated amiType says anything of it.
	if !m.Image.Custom && (!launch.Exists() || spec.Get("amiType").Exists()) {
		m.Image.EKSType = amiType
	}
	b.eksBootstrap = !m.Image.Custom
	b.EKSGroup = eksGroupOf(spec)
	// User data reaches a managed group only through a launch template.
	b.Kubelet.ByService = !launch.Exists()

	capacity := orDefault(spec.Get("capacityType"), "onDemand")
	label := declared.Label{Key: declared.EKSCapacityTypeLabel, Value: capacity.Text, Place: capacity.Place}
	switch capacity.Text {
	case "onDemand":
		label.Value = "ON_DEMAND"
	case "spot":
		label.Value = "SPOT"
		m.Market = declared.Value{Text: declared.Spot, Place: capacity.Place}
	case "capacityBlock":
		label.Value = "CAPACITY_BLOCK"
		m.Market = declared.Value{Text: declared.CapacityBlock, Place: capacity.Place}
	}
	if label.Value != capacity.Text || capacity.Placeholder() {
		b.Labels = append(b.Labels, label)
	} else {
		b.wrongType(spec.Get("capacityType"), "onDemand or spot")
	}
	if name := b.value(spec.Get("eksNodegroupName")); name.Text != "" {
		b.Labels = append(b.Labels, declared.Label{Key: declared.EKSNodeGroupLabel, Value: name.Text, Place: name.Place})
	}
	b.readPoolNodes(spec)
	b.placePool(b.values(spec.Get("availabilityZones")), b.values(spec.Get("subnetIDs")))
	b.Scaling.PoolMin = valueOf(spec.Get("scaling", "minSize"))
	b.Scaling.PoolMax = valueOf(spec.Get("scaling", "maxSize"))
}

func (b *builder) readROSAPool(spec manifest.Field) {
	b.setType(spec.Get("instanceType"))
	b.Machine.RootVolumeGiB = b.value(spec.Get("volumeSize"))
	b.Kubelet.ByService = true
	b.readPoolNodes(spec)
	b.placePool(b.one(spec.Get("availabilityZone")), b.one(spec.Get("subnet")))
	b.Scaling.PoolMin = valueOf(spec.Get("autoscaling", "minReplicas"))
	b.Scaling.PoolMax = valueOf(spec.Get("autoscaling", "maxReplicas"))
}

func (b *builder) readPoolNodes(spec manifest.Field) {
	b.Labels = append(b.Labels, b.labels(spec.Get("labels"), false)...)
	b.Taints = append(b.Taints, b.taints(spec.Get("taints"))...)
}

func eksGroupOf(spec manifest.Field) declared.EKSGroup {
	pool := spec.Resource()
	group := declared.EKSGroup{
		Name:           spec.Get("eksNodegroupName").Text(),
		DefaultName:    cmp.Or(pool.Namespace, "default") + "_" + pool.Name,
		AMIType:        spec.Get("amiType").Text(),
		AMIRelease:     spec.Get("amiVersion").Text(),
		Role:           spec.Get("roleName").Text(),
		MaxUnavailable: maxUnavailable(spec.Get("updateConfig")),
	}
	if launch := spec.Get("awsLaunchTemplate"); launch.Exists() {
		group.LaunchTemplate = cmp.Or(launch.Get("name").Text(), pool.Name)
	}
	return group
}

func maxUnavailable(update manifest.Field) string {
	if share := update.Get("maxUnavailablePercentage").Text(); share != "" {
		return share + "%"
	}
	return update.Get("maxUnavailable").Text()
}

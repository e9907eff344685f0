package nodegroup

import (
	"cmp"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

// What EKS gives a managed node group that does not say.
const (
	defaultManagedType    = "t3.medium"
	defaultAMIType        = "AL2_x86_64"
	defaultLinuxDiskGiB   = 20
	defaultWindowsDiskGiB = 50
)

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

func (b *builder) readManagedPool(spec manifest.Field) {
	launch := spec.Get("awsLaunchTemplate")
	b.Types = []declared.Value{b.orDefault(spec.Get("instanceType").Or(launch.Get("instanceType")), defaultManagedType)}
	b.EKSGroup = eksGroupOf(spec)
	amiType := b.orDefault(spec.Get("amiType"), defaultAMIType)
	if image.OfEKSType(amiType.Text).Windows {
		b.Machine.Image.Windows = amiType
	}
	if launch.Exists() {
		b.readLaunchSettings(b.object(launch))
	} else {
		b.readManagedImage(spec, amiType)
	}
	b.readCapacityType(spec.Get("capacityType"))
	if name := b.value(spec.Get("eksNodegroupName")); name.Text != "" {
		b.Labels = append(b.Labels, declared.Label{Key: declared.EKSNodeGroupLabel, Value: name.Text, Place: name.Place})
	}
	b.readPoolNodes(spec)
	b.placePool(spec, b.values(spec.Get("subnetIDs")))
	b.Machine.ChoosesSubnets = spec.Get("subnetIDs").Exists()
	b.Scaling.PoolMin = valueOf(spec.Get("scaling", "minSize"))
	b.Scaling.PoolMax = valueOf(spec.Get("scaling", "maxSize"))
}

// readManagedImage is for a group with no launch template, where EKS supplies the image and the user data.
func (b *builder) readManagedImage(spec manifest.Field, amiType declared.Value) {
	m := &b.Machine
	b.Kubelet.ByService = true
	m.Image.Origin = declared.EKSImage
	m.Image.EKSType = amiType
	if amiType.Text == "CUSTOM" || amiType.Placeholder() {
		m.Image.Origin = declared.ImageByID
		m.Image.EKSType = declared.Value{}
	}
	diskGiB := defaultLinuxDiskGiB
	if m.Image.Windows.Text != "" {
		diskGiB = defaultWindowsDiskGiB
	}
	m.RootVolumeGiB = b.orDefault(spec.Get("diskSize"), strconv.Itoa(diskGiB))
}

func (b *builder) readCapacityType(f manifest.Field) {
	capacity := b.orDefault(f, "onDemand")
	label := declared.Label{Key: declared.EKSCapacityTypeLabel, Value: capacity.Text, Place: capacity.Place}
	switch {
	case capacity.Text == "onDemand":
		label.Value = "ON_DEMAND"
	case capacity.Text == "spot":
		label.Value = "SPOT"
		b.Machine.Market = declared.Value{Text: declared.Spot, Place: capacity.Place}
	case capacity.Text == "capacityBlock":
		label.Value = "CAPACITY_BLOCK"
		b.Machine.Market = declared.Value{Text: declared.CapacityBlock, Place: capacity.Place}
	case !capacity.Placeholder():
		b.wrongType(f, "onDemand or spot")
		return
	}
	b.Labels = append(b.Labels, label)
}

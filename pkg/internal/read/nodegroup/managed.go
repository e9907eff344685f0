package nodegroup

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/crypto/blake2b"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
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
		DefaultName:    eksName(cmp.Or(pool.Namespace, "default"), pool.Name, groupNameLimit),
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
		b.takeAMIType(amiType)
	} else {
		b.readManagedImage(spec, amiType)
	}
	b.readCapacityType(spec.Get("capacityType"))
	if name := b.value(spec.Get("eksNodegroupName")).Or(defaultEKSName(spec.Resource(), groupNameLimit)); name.Text != "" {
		b.Labels = append(b.Labels, declared.Label{Key: declared.EKSNodeGroupLabel, Value: name.Text, Place: name.Place})
	}
	b.readPoolNodes(spec)
	b.placePool(spec, b.values(spec.Get("subnetIDs")))
	b.Machine.ChoosesSubnets = b.Machine.Subnets != nil || spec.Get("subnetIDs").Text() != ""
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

// takeAMIType is for a group with a launch template, whose amiType at most tells what the user meant.
func (b *builder) takeAMIType(amiType declared.Value) {
	if amiType.Text == defaultAMIType || amiType.Text == "CUSTOM" {
		return
	}
	chosen := &b.Machine.Image
	chosen.Named = cmp.Or(chosen.Named, amiType.Text)
	if chosen.EKSType.Default {
		chosen.EKSType = amiType
	}
}

// CAPA hashes a name that reaches these lengths.
const groupNameLimit, clusterNameLimit = 64, 100

// defaultEKSName is empty where the resource's own name or namespace is not yet known.
func defaultEKSName(r *manifest.Resource, tooLong int) declared.Value {
	if r.Namespace == "" || strings.HasSuffix(r.Kind, "Template") || manifest.IsPlaceholder(r.Namespace+r.Name) {
		return declared.Value{}
	}
	return declared.Value{Text: eksName(r.Namespace, r.Name, tooLong), Place: r.Get("metadata", "name").Place()}
}

// eksName is what CAPA calls a group or a cluster. A long name becomes a hash, with one base-36 digit for each byte.
func eksName(namespace, name string, tooLong int) string {
	const hashedLength, prefix = 32, "capa_"
	joined := namespace + "_" + strings.ReplaceAll(name, ".", "_")
	if len(joined) < tooLong {
		return joined
	}
	hash, _ := blake2b.New(hashedLength-len(prefix), nil) // a valid size, and no key
	hash.Write([]byte(joined))
	hashed := []byte(prefix)
	for _, digit := range hash.Sum(nil) {
		hashed = strconv.AppendInt(hashed, int64(digit%36), 36)
	}
	return string(hashed)
}

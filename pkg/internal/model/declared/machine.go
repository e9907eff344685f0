package declared

import "github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"

// Machine is how an instance is launched.
type Machine struct {
	// Known says that the template was read.
	Known bool

	RootVolumeGiB Value
	OtherVolumes  []Volume
	// OtherInterfaces counts those beyond the first.
	OtherInterfaces int
	Image           Image

	// Region is set only by APIs that give it beside the machine.
	Region  Value
	Zones   []Value
	Subnets []Value
	// ChoosesSubnets says that ids or filters pick the subnets, and not the cluster's list.
	ChoosesSubnets bool
	// EmptySubnet says that a machine has a subnet block which picks none.
	EmptySubnet bool
	// NeedsPrivateSubnet says that a public one in the zone will not do, and NeedsPublicSubnet the reverse.
	NeedsPrivateSubnet bool
	NeedsPublicSubnet  Value
	// SecretUserData is set where CAPA passes the user data through a secret store, and BucketUserData through S3.
	SecretUserData, BucketUserData Value
	// ExcessUserData has the least number of bytes that EC2 would get, where that is above MostUserData.
	ExcessUserData Value
	// InstanceProfile has no place where EKS or OpenShift supplies it.
	InstanceProfile Value
	// Interruptible is set for a Machine with spotMarketOptions.
	Interruptible Value
	// FilteredZones has the zones of the subnets that filters pick, for a pool or beside a failure domain. An empty one is any zone.
	FilteredZones []Value
	// FailureDomain says that Zones must agree with Subnets, and do not yield to them.
	FailureDomain bool

	// Market is Spot, CapacityBlock or OnDemand.
	Market                             Value
	Tenancy, HostID, HostAffinity      Value
	DynamicHost                        Value
	PlacementGroup, PlacementPartition Value
	InterfaceType, PrimaryIPv6         Value
}

// MostUserData is EC2's limit, in bytes.
const MostUserData = 16 << 10

// The markets.
const (
	Spot          = "Spot"
	CapacityBlock = "CapacityBlock"
)

// Image is the machine image.
type Image struct {
	// Family has the figures that the node gets from its image.
	Family *image.Family
	// Profile has what the config says differs from the family. It may be nil.
	Profile *image.Profile
	Sizing  Sizing
	Origin  ImageOrigin
	// ID is the AMI's, where the manifests give one.
	ID Value
	// EKSType is the eksLookupType, or a managed pool's amiType, of an image of EKS's.
	EKSType Value
	// Assumed says that the image is CAPA's default under a control plane that is not in the input.
	Assumed bool
	// ForType is the type whose architecture a mixed pool's lookup takes. Its place is set even if it is empty.
	ForType Value
	// Named is a family's name, as a lookup or an unsent amiType gives it.
	Named string
	// Windows is set by what shows that operating system.
	Windows Value
}

// Sizing tells of OpenShift's automatic sizing of reservations.
type Sizing struct {
	// Reason says why it is on, and is empty if it is off.
	Reason string
	// Release is OpenShift's version, where the input shows it.
	Release string
}

// ImageOrigin is how an image is chosen.
type ImageOrigin int

// Custom reports whether the user chose the image, or it is not known.
func (i Image) Custom() bool { return i.Origin == ImageByID || i.Origin == ImageByLookup }

// The origins.
const (
	// ProviderImage is the default of CAPA without EKS, or of OpenShift.
	ProviderImage ImageOrigin = iota
	// EKSImage is one that EKS publishes.
	EKSImage
	// ImageByID is also that of a template that is not known.
	ImageByID
	// ImageByLookup is found by the imageLookup fields.
	ImageByLookup
)

// Volume is an EBS volume other than the root.
type Volume struct {
	Device  string
	SizeGiB Value
}

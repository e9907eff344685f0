package declared

import "github.com/capa-annotator/capa-annotator/pkg/internal/image"

// Machine is how an instance is launched.
type Machine struct {
	// Known says that the template was read.
	Known bool

	RootVolumeGiB Value
	// OtherVolumes and OtherInterfaces count those beyond the first.
	OtherVolumes, OtherInterfaces int
	Image                         Image

	// Region is set only by APIs that give it beside the machine.
	Region  Value
	Zones   []Value
	Subnets []Value
	// FailureDomain says that Zones must agree with Subnets, and do not yield to them.
	FailureDomain bool

	// Market is Spot, CapacityBlock or OnDemand.
	Market                             Value
	Tenancy, HostID, HostAffinity      Value
	DynamicHost                        Value
	PlacementGroup, PlacementPartition Value
	InterfaceType, PrimaryIPv6         Value
}

// The markets.
const (
	Spot          = "Spot"
	CapacityBlock = "CapacityBlock"
)

// Image is the machine image.
type Image struct {
	// Family has the figures that the node gets from its image.
	Family *image.Family
	// Custom says that the user chose the image, or that it is not known.
	Custom bool
	// EKSType is the eksLookupType, or a managed pool's amiType.
	EKSType Value
	// Windows is set by an API that states the operating system.
	Windows Value
}

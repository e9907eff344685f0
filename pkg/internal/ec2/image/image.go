// Package image has one value for each family of machine images: all that
// differs between the nodes that they boot.
package image

// Family is a kind of machine image.
type Family struct {
	// Name is what users call it.
	Name    string
	Windows bool
	// Inferred says that nothing named the image.
	Inferred bool
	// Bootstrap is the one of EKS's two kinds of bootstrap config that the image runs.
	Bootstrap string
	// GoneFrom is the first version of Kubernetes that it was not published for.
	GoneFrom string
	// LabelsNVIDIASince is the kubelet version from which it labels a node that has such a device.
	LabelsNVIDIASince string
	// NoSecretStore says that it cannot fetch its user data from Secrets Manager.
	NoSecretStore bool

	// RootGiB is the root volume of the image that EKS publishes, where that is known.
	RootGiB    int
	FileSystem Overhead
	// DataDevice is the volume that holds the kubelet's folder, if not the root one.
	DataDevice string
	Pods       PodRule
	// KubeReserved and SystemReserved are the kubelet's, where nothing overrides them.
	KubeReserved, SystemReserved Reservation
	// ReservesByLimit says that MemoryPerPod counts the kubelet's real pod limit, and not the image's own.
	ReservesByLimit bool
	// Assumption is what a user should know of these figures.
	Assumption string
}

// PodRule is how an image sets the kubelet's pod limit.
type PodRule int

// The rules.
const (
	// KubeletPods leaves the kubelet's default.
	KubeletPods PodRule = iota
	// AddressPods gives one pod for each of the instance's VPC addresses.
	AddressPods
	OpenShiftPods
)

// Reservation is what an image keeps from pods.
type Reservation struct {
	// Millicores, MemoryMiB and DiskMiB are fixed amounts.
	Millicores, MemoryMiB, DiskMiB int64
	// ByCores adds EKS's share of each core.
	ByCores      bool
	MemoryPerPod int64
	// Sizing, if it is set, decides the CPU and the memory.
	Sizing *Sizing
}

// Grows reports whether the CPU and the memory depend on the node's size.
func (r Reservation) Grows() bool { return r.ByCores || r.Sizing != nil }

// CPU gives the reservation in millicores.
func (r Reservation) CPU(vcpus int64) int64 {
	if r.Sizing != nil {
		return r.Sizing.cpu(vcpus)
	}
	if !r.ByCores {
		return r.Millicores
	}
	// 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest.
	cores := func(from, to int64) int64 { return within(vcpus, from, to) }
	return r.Millicores + cores(0, 1)*60 + cores(1, 2)*10 + cores(2, 4)*5 + cores(4, vcpus)*5/2
}

// Memory gives the reservation in MiB.
func (r Reservation) Memory(pods, visibleMiB int64) int64 {
	if r.Sizing != nil {
		return r.Sizing.memory(visibleMiB)
	}
	return r.MemoryMiB + r.MemoryPerPod*pods
}

// Overhead is what partitions and the file system take of the kubelet's volume.
type Overhead struct{ FixedMiB, PerMille int64 }

// Of gives the MiB that a volume loses.
func (o Overhead) Of(mebibytes int64) int64 { return o.FixedMiB + (mebibytes*o.PerMille+999)/1000 }

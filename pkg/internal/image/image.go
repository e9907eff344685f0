// Package image has one value for each family of machine images: all that
// differs between the nodes that they boot.
package image

// Family is a kind of machine image.
type Family struct {
	// Name is what users call it.
	Name    string
	Windows bool
	// Bootstrap is the one of EKS's two kinds of bootstrap config that the image runs.
	Bootstrap string
	// LastVersion is the last minor version of Kubernetes that it was published for.
	LastVersion string
	// NoSecretStore says that it cannot fetch its user data from Secrets Manager.
	NoSecretStore bool

	// FileSystemMiB is what partitions and the file system take of the kubelet's volume.
	FileSystemMiB int64
	// DataDevice is the volume that holds the kubelet's folder, if not the root one.
	DataDevice string
	Pods       PodRule
	// KubeReserved and SystemReserved are the kubelet's, where nothing overrides them.
	KubeReserved, SystemReserved Reservation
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
	// UnknownPods is for a rule that the manifests do not determine.
	UnknownPods
)

// Reservation is what an image keeps from pods.
type Reservation struct {
	// Millicores, MemoryMiB and DiskMiB are fixed amounts.
	Millicores, MemoryMiB, DiskMiB int64
	// ByCores adds EKS's share of each core.
	ByCores      bool
	MemoryPerPod int64
}

// CPU gives the reservation in millicores.
func (r Reservation) CPU(vcpus int64) int64 {
	if !r.ByCores {
		return r.Millicores
	}
	// 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest.
	cores := func(from, to int64) int64 { return max(min(vcpus, to)-from, 0) }
	return r.Millicores + cores(0, 1)*60 + cores(1, 2)*10 + cores(2, 4)*5 + cores(4, vcpus)*5/2
}

// Memory gives the reservation in MiB.
func (r Reservation) Memory(pods int64) int64 { return r.MemoryMiB + r.MemoryPerPod*pods }

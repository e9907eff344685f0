package image

import (
	"slices"
	"strings"
)

// eksReservation is that of bootstrap.sh and nodeadm, in awslabs/amazon-eks-ami.
var eksReservation = Reservation{ByCores: true, MemoryMiB: 255, MemoryPerPod: 11, DiskMiB: 1024}

// openShiftReservation is machine-config-operator's.
var openShiftReservation = Reservation{Millicores: 500, MemoryMiB: 1024, DiskMiB: 1024}

const openShiftAssumption = "OpenShift reserves its fixed defaults, since nothing in the input shows that it sizes them by the node"

// The file systems' figures are rounded up from what published nodes report.
var (
	// NewFileSystem is ext4's, which takes more than XFS.
	NewFileSystem = Overhead{FixedMiB: 200, PerMille: 31}
	// mostTaken is Flatcar's, which is the largest of any image.
	mostTaken = Overhead{FixedMiB: 2458, PerMille: 32}
)

// The families that users can name.
var (
	AL2 = &Family{
		Name: "al2", Bootstrap: "EKSConfig", GoneFrom: "1.33", RootGiB: 20,
		FileSystem: Overhead{FixedMiB: 13}, Pods: AddressPods, KubeReserved: eksReservation,
	}
	AL2023 = &Family{
		Name: "al2023", Bootstrap: "NodeadmConfig", NoSecretStore: true, LabelsNVIDIASince: "1.35", RootGiB: 20,
		FileSystem: Overhead{FixedMiB: 77}, Pods: AddressPods, KubeReserved: eksReservation,
	}
	Bottlerocket = &Family{
		Name: "bottlerocket", DataDevice: "/dev/xvdb", ReservesByLimit: true,
		FileSystem: Overhead{FixedMiB: 2250}, Pods: AddressPods, KubeReserved: eksReservation,
	}
	Ubuntu  = &Family{Name: "ubuntu", FileSystem: NewFileSystem}
	Flatcar = &Family{Name: "flatcar", FileSystem: mostTaken}
	RHCOS   = &Family{
		Name: "rhcos", Assumption: openShiftAssumption,
		FileSystem: Overhead{FixedMiB: 1024}, Pods: OpenShiftPods, SystemReserved: openShiftReservation,
	}
	// Talos reserves its KubeletSystemReserved constants for a worker.
	Talos = &Family{
		Name:           "talos",
		FileSystem:     mostTaken,
		SystemReserved: Reservation{Millicores: 50, MemoryMiB: 384, DiskMiB: 256},
	}
	Windows = &Family{Name: "windows", Windows: true, FileSystem: mostTaken, KubeReserved: eksReservation}
)

// The families that are only inferred.
var (
	OpenShiftWindows = &Family{
		Name: "windows", Windows: true, Assumption: openShiftAssumption,
		FileSystem: mostTaken, SystemReserved: openShiftReservation,
	}
	// Custom is a user's image whose kubelet the bootstrap config sets up whole.
	Custom = &Family{Inferred: true, FileSystem: mostTaken}
	// Unknown is for an image and bootstrap data of which nothing is known.
	Unknown = &Family{Inferred: true, FileSystem: mostTaken, KubeReserved: eksReservation}
)

var named = []*Family{AL2, AL2023, Bottlerocket, Ubuntu, Flatcar, RHCOS, Talos, Windows}

// Names lists the families that users can name.
func Names() (names []string) {
	for _, family := range named {
		names = append(names, family.Name)
	}
	return names
}

// Named gives a family by its name, or nil.
func Named(name string) *Family {
	if i := slices.Index(Names(), name); i >= 0 {
		return named[i]
	}
	return nil
}

// MentionedIn gives the family that an image's name speaks of, or nil.
func MentionedIn(name string) *Family {
	name = strings.ToLower(name)
	for _, family := range slices.Backward(named) { // al2023 before al2
		if strings.Contains(name, family.Name) {
			return family
		}
	}
	return nil
}

// WithEKSBootstrap gives the family as EKS's bootstrap script sets it up, which Ubuntu's EKS images do too.
func (f *Family) WithEKSBootstrap() *Family {
	if f.Pods != KubeletPods || f.Windows {
		return f
	}
	with := *f
	with.Pods = AddressPods
	with.KubeReserved = eksReservation
	with.Assumption = "the custom image sets max pods and reservations as the EKS image does"
	return &with
}

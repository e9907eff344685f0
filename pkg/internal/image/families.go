package image

// eksReservation is that of bootstrap.sh and nodeadm, in awslabs/amazon-eks-ami.
var eksReservation = Reservation{ByCores: true, MemoryMiB: 255, MemoryPerPod: 11, DiskMiB: 1024}

// openShiftReservation is machine-config-operator's.
var openShiftReservation = Reservation{Millicores: 500, MemoryMiB: 1024, DiskMiB: 1024}

const openShiftAssumption = "OpenShift reserves its fixed defaults; the newest releases reserve more on large nodes"

// The families. A real AL2023 node loses 76 MiB of its volume; images with a boot partition lose up to a GiB.
var (
	AL2 = &Family{
		Name: "al2", Bootstrap: "EKSConfig", LastVersion: "1.32",
		FileSystemMiB: 128, Pods: AddressPods, KubeReserved: eksReservation,
	}
	AL2023 = &Family{
		Name: "al2023", Bootstrap: "NodeadmConfig", NoSecretStore: true,
		FileSystemMiB: 128, Pods: AddressPods, KubeReserved: eksReservation,
	}
	Bottlerocket = &Family{Name: "bottlerocket", FileSystemMiB: 1024, Pods: AddressPods, KubeReserved: eksReservation}
	// CustomEKS is a user's image that takes EKS's bootstrap data.
	CustomEKS = &Family{
		FileSystemMiB: 1024, Pods: AddressPods, KubeReserved: eksReservation,
		Assumption: "the custom image sets max pods and reservations as the EKS image does",
	}
	RHCOS = &Family{
		Name: "rhcos", FileSystemMiB: 1024, Pods: OpenShiftPods, SystemReserved: openShiftReservation,
		Assumption: openShiftAssumption,
	}
	OpenShiftWindows = &Family{
		Windows: true, FileSystemMiB: 1024, Pods: UnknownPods, SystemReserved: openShiftReservation,
		Assumption: openShiftAssumption,
	}
	Windows = &Family{Name: "windows", Windows: true, FileSystemMiB: 1024, Pods: UnknownPods}
	Unknown = &Family{FileSystemMiB: 1024}
)

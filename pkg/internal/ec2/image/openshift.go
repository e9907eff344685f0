package image

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/version"
)

// Sizing is OpenShift's automatic sizing of system-reserved, as one release of
// machine-config-operator's kubelet-auto-sizing script has it.
type Sizing struct {
	// LeanMemory is the memory rule that came during 4.21, and SteepCPU the CPU rule of 4.17.
	LeanMemory, SteepCPU bool
	// LeastMillicores came to the patch releases of 4.16 and later.
	LeastMillicores int64
}

// AutoSized gives an OpenShift family as it is with automatic sizing. For a
// release that is not known it takes the rules that reserve the most.
func (f *Family) AutoSized(release, reason string) *Family {
	parsed, _ := version.ParseGeneric(release)
	parsed = cmp.Or(parsed, version.MajorMinor(4, 20))
	from := func(first string) bool { return parsed.AtLeast(version.MustParseGeneric(first)) }
	sizing := &Sizing{LeanMemory: from("4.21.8"), SteepCPU: from("4.17")}
	if from("4.16") {
		sizing.LeastMillicores = 500
	}
	sized := *f
	sized.SystemReserved = Reservation{Sizing: sizing, DiskMiB: openShiftReservation.DiskMiB}
	sized.Assumption = "OpenShift sizes its reservations by the node, since " + reason
	return &sized
}

func (s Sizing) cpu(vcpus int64) int64 {
	millicores := 60 + within(vcpus, 1, 2)*10 + within(vcpus, 2, 4)*5 + (within(vcpus, 4, vcpus)*5+1)/2
	if s.SteepCPU {
		millicores = (60 + 12*(vcpus-1) + 5) / 10 * 10
	}
	return max(millicores, s.LeastMillicores)
}

// memory counts whole GiB, and rounds to them, as the script does.
func (s Sizing) memory(visibleMiB int64) int64 {
	gib := visibleMiB / 1024
	var hundredths int64
	switch {
	case !s.LeanMemory:
		hundredths = within(gib, 0, 4)*25 + within(gib, 4, 8)*20 + within(gib, 8, 16)*10 + within(gib, 16, 128)*6 + within(gib, 128, gib)*2
	case gib <= 128:
		hundredths = 100 + within(gib, 8, 128)*6
	default: // the script's last step starts at 120, though it is taken only above 128
		hundredths = 100 + within(gib, 8, 120)*6 + within(gib, 120, gib)*2
	}
	return (hundredths + 50) / 100 * 1024
}

// within gives the part of an amount that lies between two bounds.
func within(amount, from, to int64) int64 { return max(min(amount, to)-from, 0) }

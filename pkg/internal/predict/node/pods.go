package node

import (
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

const (
	// DefaultMaxPods is the kubelet's default, and the autoscaler's.
	DefaultMaxPods = 110
	// openShiftMaxPods is machine-config-operator's.
	openShiftMaxPods = 250
	// hostNetworkPods are aws-node and kube-proxy, which need no address.
	hostNetworkPods = 2
	// A delegated prefix is a /28.
	addressesPerPrefix = 16
	// EKS caps a managed group's pods, by whether the type has this many vCPUs.
	largeVCPUs, smallManagedPods, largeManagedPods = 30, 110, 250
)

const podsName = "max pods"

func maxPods(m machine, notes *notes) Amount {
	return m.least(func(t *catalog.InstanceType) Amount { return cappedByCores(m, t, podLimit(m, t, notes), notes) })
}

// podLimit is the kubelet's maxPods.
func podLimit(m machine, t *catalog.InstanceType, notes *notes) Amount {
	switch k := m.group.Kubelet; {
	case isOn(k.MaxPods):
		if pods, ok := notes.count(podsName, k.MaxPods); ok {
			return known(pods, Source{Place: k.MaxPods.Place, Bootstrap: OnConfig})
		}
	case m.profile.MaxPods > 0:
		return known(int64(m.profile.MaxPods), m.profileSource())
	case m.image.Windows:
		notes.gap(podsName, "Windows images have a rule of their own")
	case m.image.Pods == image.OpenShiftPods:
		return known(openShiftMaxPods, Source{Note: "OpenShift's default"})
	case k.Unread != "":
		notes.gap(podsName, k.Unread)
	case m.image.Pods == image.AddressPods && !k.WithoutImagePods:
		notes.assume(m.image.Assumption)
		return eksLimit(m, t, notes)
	case isOn(k.PodsPerCore):
		return known(DefaultMaxPods, Source{Note: "the kubelet's default", Bootstrap: OnConfigAndHardware})
	default:
		notes.gap(podsName, "the kubelet has no max-pods setting; the autoscaler assumes 110, as the kubelet does")
	}
	return Amount{}
}

// isOn is false for 0, which the kubelet takes for no setting.
func isOn(setting declared.Value) bool { return setting.Text != "" && setting.Text != "0" }

func cappedByCores(m machine, t *catalog.InstanceType, limit Amount, notes *notes) Amount {
	setting := m.group.Kubelet.PodsPerCore
	if !limit.Known || !isOn(setting) {
		return limit
	}
	perCore, ok := notes.count(podsName, setting)
	if !ok {
		return Amount{}
	}
	if pods := perCore * int64(t.VCPUs); pods < limit.Value {
		note := fmt.Sprintf("%d for each of %d cores", perCore, t.VCPUs)
		return known(pods, Source{Place: setting.Place, Note: note, Bootstrap: OnConfigAndHardware})
	}
	return limit
}

// eksLimit is the image's figure, or what EKS makes of it where it writes the user data.
func eksLimit(m machine, t *catalog.InstanceType, notes *notes) Amount {
	pods := addressLimit(t)
	if !pods.Known {
		notes.gap(podsName, "the instance type has no networkInterfaces and ipv4PerInterface")
	}
	if !pods.Known || !m.group.Kubelet.ByService {
		return pods
	}
	network := m.group.Cluster.Network
	if network != nil && t.Hypervisor != "xen" && (network.PrefixDelegation || network.IPv6.Text != "") {
		pods.Value = (pods.Value-hostNetworkPods)*addressesPerPrefix + hostNetworkPods
		pods.Source.Note += ", with a prefix of 16 for each address"
	}
	limit := int64(smallManagedPods)
	if t.VCPUs >= largeVCPUs {
		limit = largeManagedPods
	}
	if pods.Value > limit {
		pods.Value = limit
		pods.Source.Note += fmt.Sprintf(", which EKS caps at %d", limit)
	}
	return pods
}

// AddressPods is how many pods a type holds when each needs a VPC address.
func AddressPods(t *catalog.InstanceType) (int64, bool) {
	pods := t.NetworkInterfaces*(t.IPv4PerInterface-1) + hostNetworkPods
	return int64(pods), t.NetworkInterfaces > 0 && t.IPv4PerInterface > 0
}

func addressLimit(t *catalog.InstanceType) Amount {
	pods, ok := AddressPods(t)
	note := fmt.Sprintf("%d interfaces x (%d addresses - 1) + 2", t.NetworkInterfaces, t.IPv4PerInterface)
	return Amount{Known: ok, Value: pods, Source: Source{Note: note, Bootstrap: OnConfigAndHardware}}
}

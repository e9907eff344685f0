package node

import (
	"fmt"

	"github.com/capa-annotator/capa-annotator/pkg/internal/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/image"
)

const (
	// DefaultMaxPods is the kubelet's default, and the autoscaler's.
	DefaultMaxPods   = 110
	openShiftMaxPods = 250
	// hostNetworkPods are aws-node and kube-proxy, which need no address.
	hostNetworkPods = 2
	// A delegated prefix is a /28.
	addressesPerPrefix = 16
	// EKS caps a managed group's pods, by whether the type has this many vCPUs.
	largeVCPUs, smallManagedPods, largeManagedPods = 30, 110, 250
)

// eksPods is the image's figure, or what EKS makes of it in a managed group.
func eksPods(m machine, t *catalog.InstanceType) Amount {
	g, pods := m.group, imagePods(m, t)
	if !pods.Known || g.Manager != declared.EKS || g.Machine.Image.Custom() || g.Kubelet.MaxPodsExpression.Text != "" {
		return pods
	}
	if network := g.Cluster.Network; network != nil && t.Hypervisor != "xen" &&
		(network.PrefixDelegation || network.IPv6.Text != "") {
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
	return int64(
			t.NetworkInterfaces*(t.IPv4PerInterface-1) + hostNetworkPods,
		), t.NetworkInterfaces > 0 &&
			t.IPv4PerInterface > 0
}

// imagePods is the EKS image's own figure.
func imagePods(m machine, t *catalog.InstanceType) Amount {
	interfaces := int64(t.NetworkInterfaces)
	addresses := int64(t.IPv4PerInterface)
	count, known := AddressPods(t)
	pods := Amount{Known: known, Value: count, Source: Source{
		Note: fmt.Sprintf("%d interfaces x (%d addresses - 1) + 2", interfaces, addresses), Bootstrap: OnConfigAndHardware,
	}}
	if expression := m.group.Kubelet.MaxPodsExpression; expression.Text != "" && pods.Known {
		pods.Source.Place = expression.Place
		pods.Source.Note = fmt.Sprintf(
			"%s with default_enis %d, ips_per_eni %d and max_pods %d",
			expression.Text,
			interfaces,
			addresses,
			pods.Value,
		)
		pods.Value, pods.Known = evaluate(expression.Text, map[string]int64{
			"default_enis": interfaces, "ips_per_eni": addresses, "max_pods": pods.Value,
		})
		pods.Known = pods.Known && pods.Value > 0
	}
	return pods
}

func maxPods(m machine, notes *notes) Amount {
	const what = "max pods"
	switch k := m.group.Kubelet; {
	case k.MaxPods.Text != "" && k.MaxPods.Text != "0":
		if pods, ok := notes.count(what, k.MaxPods); ok {
			return known(pods, Source{Place: k.MaxPods.Place, Bootstrap: OnConfig})
		}
	case m.image.Pods == image.UnknownPods:
		notes.gap(what, "Windows images have a rule of their own")
	case m.image.Pods == image.OpenShiftPods:
		return known(openShiftMaxPods, Source{Note: "OpenShift's default"})
	case k.Unread != "":
		notes.gap(what, k.Unread)
	case m.image.Pods == image.KubeletPods || k.WithoutImagePods:
		notes.gap(what, "the kubelet has no max-pods setting; the autoscaler assumes 110, as the kubelet does")
	default:
		notes.assume(m.image.Assumption)
		pods := m.least(func(t *catalog.InstanceType) Amount { return eksPods(m, t) })
		if !pods.Known && k.MaxPodsExpression.Text != "" {
			notes.gap(what, "maxPodsExpression is more than arithmetic, or the instance type has no network figures")
		} else if !pods.Known {
			notes.gap(what, "the instance type has no networkInterfaces and ipv4PerInterface")
		}
		return pods
	}
	return Amount{}
}

package nodegroup

import (
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const subnetAssociationTag = "sigs.k8s.io/cluster-api-provider-aws/association"

// readSubnets reads the subnets that a cluster lists, and what decides those that CAPA adds.
func readSubnets(n *declared.Network, spec manifest.Field) {
	network := spec.Get("network")
	vpc, subnets := network.Get("vpc"), network.Get("subnets")
	n.ExistingVPC = vpc.Get("id").Text() != ""
	n.Unfinished = placeholderAmong(network, vpc, subnets).Exists() || isManagedElsewhere(spec.Resource())
	n.ZoneLimit = valueOf(vpc.Get("availabilityZoneUsageLimit"))
	n.ZoneSelection = valueOf(vpc.Get("availabilityZoneSelection"))
	n.SecondaryBlock = valueOf(spec.Get("secondaryCidrBlock"))
	for _, subnet := range subnets.Items() {
		isIPv6, _ := subnet.Get("isIpv6").Bool()
		isPublic, _ := subnet.Get("isPublic").Bool()
		n.Subnets = append(n.Subnets, declared.Subnet{
			ID:          subnet.Get("id").Text(),
			ResourceID:  subnet.Get("resourceID").Text(),
			Zone:        valueOf(subnet.Get("availabilityZone")),
			IPv4Block:   valueOf(subnet.Get("cidrBlock")),
			IPv6Block:   valueOf(subnet.Get("ipv6CidrBlock")),
			IPv6:        isIPv6,
			Public:      isPublic,
			KindUnknown: n.ExistingVPC || n.Unfinished || placeholderAmong(subnet, subnet.Get("isPublic")).Exists(),
			Secondary:   subnet.Get("tags", subnetAssociationTag).Text() == "secondary",
		})
	}
}

// isManagedElsewhere reports whether CAPA leaves an AWSCluster, or one made from a template, to another controller.
func isManagedElsewhere(r *manifest.Resource) bool {
	own := r.Get("metadata", "annotations", clusterv1.ManagedByAnnotation)
	return own.Or(r.Get("spec", "template", "metadata", "annotations", clusterv1.ManagedByAnnotation)).Exists()
}

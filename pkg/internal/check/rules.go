package check

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/check/kubelet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

func kind(code string, severity finding.Severity, doc string) *finding.Kind {
	return &finding.Kind{Code: code, Severity: severity, Doc: doc}
}

// rules lists every rule.
var rules = []rule{
	{
		Kind:  kind("region-unknown", finding.Error, "The region is not one that exists."),
		group: groupRegion, network: networkRegion, nodeClass: arnRegions,
	},
	{
		Kind:  kind("zone-outside-region", finding.Error, "A zone is not in the cluster's region."),
		group: groupZones, network: subnetZones,
	},
	{
		Kind:  kind("zone-subnet-mismatch", finding.Error, "The failure domain is not the subnet's zone."),
		group: zoneAgainstSubnet,
	},
	{
		Kind:  kind("instance-type-not-offered", finding.Error, "The region or zone does not offer the type."),
		group: notOffered,
	},
	{
		Kind:  kind("instance-type-unconfirmed", finding.Info, "The snapshot has no offerings for the place."),
		group: unconfirmed,
	},
	{
		Kind:  kind("instance-type-inferred", finding.Info, "The type's figures come from its name and AWS's tables, and not from EC2."),
		group: inferred,
	},
	{
		Kind:  kind("edge-untainted", finding.Warning, "A group in a Local or Wavelength Zone could scale up for any pod."),
		group: edgeUntainted,
	},
	{
		Kind:  kind("host-placement-invalid", finding.Error, "CAPA rejects this mix of tenancy and host fields."),
		group: hostPlacement,
	},
	{
		Kind:  kind("host-unsupported", finding.Error, "The type does not run on dedicated hosts."),
		group: hostUnsupported,
	},
	{
		Kind:  kind("spot-on-host", finding.Error, "Spot instances do not run on dedicated hosts."),
		group: spotOnHost,
	},
	{
		Kind:  kind("market-unsupported", finding.Error, "The type is not sold as spot, or as a capacity block."),
		group: marketUnsupported,
	},
	{
		Kind:  kind("placement-group-invalid", finding.Error, "The placement group's partition cannot be used."),
		group: placementGroup,
	},
	{
		Kind:      kind("arn-invalid", finding.Error, "A licence or host resource group ARN is wrong."),
		nodeClass: arns,
	},
	{
		Kind:  kind("ipv6-unsupported", finding.Error, "The type cannot run on the cluster's IPv6 network."),
		group: ipv6Types,
	},
	{
		Kind:    kind("ipv6-eks-unsupported", finding.Error, "The EKS version or the vpc-cni add-on is not fit for IPv6."),
		network: ipv6EKS,
	},
	{
		Kind:    kind("ipv6-subnet-invalid", finding.Error, "A subnet's IPv6 block cannot be created."),
		network: ipv6Subnets,
	},
	{
		Kind:  kind("ami-architecture-mismatch", finding.Error, "The image is for another architecture."),
		group: imageArchitecture,
	},
	{
		Kind:  kind("image-unavailable", finding.Error, "The image does not exist for this Kubernetes version."),
		group: imageUnavailable,
	},
	{
		Kind:  kind("image-bootstrap-mismatch", finding.Error, "The image cannot run this bootstrap data."),
		group: bootstrapMismatch,
	},
	{
		Kind:  kind("gpu-drivers-missing", finding.Warning, "The EKS image has no drivers for the accelerator."),
		group: imageDrivers,
	},
	{
		Kind:  kind("efa-unsupported", finding.Error, "The type has no Elastic Fabric Adapter."),
		group: efaUnsupported,
	},
	{
		Kind:  kind("pool-mixed-hardware", finding.Warning, "A pool's types differ in architecture or accelerators."),
		group: mixedHardware,
	},
	{Kind: kubelet.Refused, group: kubeletRefused},
	{
		Kind:  kind("allocatable-exhausted", finding.Error, "The reservations leave nothing for pods, or are more than the node has."),
		group: nothingLeft,
	},
	{
		Kind:  kind("kubelet-label-forbidden", finding.Error, "The kubelet may not set this label itself."),
		group: forbiddenLabels,
	},
	{
		Kind:  kind("version-skew", finding.Error, "The workers' version is too far from the control plane's."),
		group: versionSkew,
	},
	{
		Kind:  kind("bounds-invalid", finding.Error, "The autoscaler cannot use the group's min or max size."),
		group: bounds,
	},
	{
		Kind:  kind("replicas-with-bounds", finding.Error, "Admission rejects a worker with both replicas and bounds."),
		group: replicasWithBounds,
	},
	{
		Kind:  kind("annotation-misplaced", finding.Error, "An autoscaler annotation is where nothing reads it."),
		group: misplaced,
	},
	{
		Kind:  kind("gpu-label-missing", finding.Warning, "A GPU group's nodes lack the autoscaler's GPU label."),
		group: gpuLabel,
	},
	{
		Kind:  kind("startup-taint-blocks", finding.Warning, "A start-up taint stands where the autoscaler reads it."),
		group: startupTaints,
	},
	{
		Kind:  kind("replicas-in-git", finding.Info, "GitOps and the autoscaler will fight over replicas."),
		group: replicasInGit,
	},
	{
		Kind:  kind("replicas-reset", finding.Warning, "CAPA will undo each scale-up by the autoscaler's aws provider."),
		group: replicasReset,
	},
	{
		Kind:  kind("zone-unpinned", finding.Info, "The group cannot scale up from zero for a pod with an EBS volume."),
		group: zoneUnpinned,
	},
	{
		Kind:  kind("annotation-unfounded", finding.Warning, "A taint or label in your annotations is on no node."),
		group: unfounded,
	},
	{
		Kind:  kind("node-differs", finding.Warning, "A real Node in the input is not as its group predicts."),
		group: againstNodes,
	},
	{Kind: finding.EditRollsNodes, group: annotationsRollNodes},
	{Kind: finding.AdmissionRejected, group: againstClass},
	{Kind: finding.LaunchRefused, group: launch},
}

// Kinds lists every kind of finding, the rules' included.
func Kinds() []*finding.Kind {
	kinds := slices.Clone(finding.Kinds)
	for _, r := range rules {
		if !slices.Contains(kinds, r.Kind) {
			kinds = append(kinds, r.Kind)
		}
	}
	return kinds
}

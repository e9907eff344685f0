package update

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

const newCluster = "undo the edit, or make a new cluster"

func (j *judge) awsCluster() {
	fixed := j.spec.each("region")
	for _, balancer := range j.spec.each("controlPlaneLoadBalancer", "secondaryControlPlaneLoadBalancer") {
		fixed = append(fixed, fixedIn(balancer)...)
		j.kept(balancer)
		if scheme := balancer.get("scheme"); balancer.isAdded() && scheme.is == "internal" {
			j.refuse(finding.Proven, scheme, "a load balancer that is added later must be internet-facing; %s", newCluster)
		}
	}
	j.fixed(newCluster, fixed...)
	j.fixedOnceFilled(newCluster, j.spec.get("network.vpc.id"))
	j.fixedOnceFilled(newCluster, j.spec.get("controlPlaneEndpoint"))
	j.kept(j.annotation("cluster.x-k8s.io/managed-by"))
}

// fixedIn gives the fields of a load balancer that cannot change.
func fixedIn(balancer field) []field {
	if !balancer.isOnBothSides() {
		return nil
	}
	fixed := balancer.each("scheme", "name", "targetGroupIPType")
	kind := balancer.get("loadBalancerType")
	if kind.was == "disabled" || kind.is == "disabled" {
		fixed = append(fixed, kind)
	}
	if kind.was != "classic" && !isUnknown(kind.was) {
		fixed = append(fixed, balancer.get("healthCheckProtocol"))
	}
	return fixed
}

func (j *judge) awsClusterTemplate() {
	j.fixed(newTemplate, j.spec, j.root.get("spec.template.metadata"))
}

// accessModes are in the order that a cluster can go through them.
var accessModes = []any{"config_map", "api_and_config_map", "api"}

func (j *judge) managedControlPlane() {
	advice := newTemplate
	fixed := j.spec.each("region")
	if !j.isTemplate() {
		advice = newCluster
		fixed = append(fixed, j.spec.get("eksClusterName"))
		j.access(j.spec.get("accessConfig"))
	}
	if key := j.spec.get("encryptionConfig.provider"); key.isOnBothSides() {
		fixed = append(fixed, key)
	}
	ipv6 := j.spec.get("network.vpc.ipv6")
	if ipv6.isAdded() || ipv6.isRemoved() && j.isTemplate() {
		fixed = append(fixed, ipv6)
	} else if ipv6.isRemoved() {
		j.fixedOnceFilled(advice, ipv6)
	}
	j.fixed(advice, fixed...)
	j.kept(j.spec.get("encryptionConfig"))

	version := j.spec.get("version")
	if was, is := version.versions(); was != nil && is.Minor() < was.Minor() {
		j.refuse(finding.Proven, version, "the version cannot fall from %s; %s", version.was, advice)
	}
}

func (j *judge) access(config field) {
	j.kept(config)
	mode := config.get("authenticationMode")
	was, is := slices.Index(accessModes, mode.was), slices.Index(accessModes, mode.is)
	if mode.isOnBothSides() && is >= 0 && is < was {
		j.refuse(finding.Proven, mode, "the mode cannot go back from %s; %s", mode.was, newCluster)
	}
}

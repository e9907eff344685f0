package update

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
)

const (
	newTemplate = "give the template a new name, and refer to that"
	newPool     = "add a pool with a new name, and then remove this one"
)

func (j *judge) group() {
	j.fixed("add a group with a new name to the other cluster", j.spec.get("clusterName"))
}

func (j *judge) machineTemplate() {
	const options = "instanceMetadataOptions"
	if j.spec.get(options).isAdded() {
		delete(j.spec.is.(block), options) // CAPA lets a template gain these, once
	}
	j.fixed(newTemplate, j.spec)
}

// defaultRole is the one that CAPA writes into a managed pool, unless it is set up to make roles.
const defaultRole = "eks-nodegroup.cluster-api-provider-aws.sigs.k8s.io"

func (j *judge) managedPool() {
	fixed := j.spec.each("amiType", "capacityType", "diskSize", "subnetIDs", "availabilityZones",
		"availabilityZoneSubnetType", "remoteAccess", "eksNodegroupName")
	template := j.spec.get("awsLaunchTemplate")
	if template.isOnBothSides() {
		template = template.get("name")
	}
	fixed = append(fixed, template)
	role := j.spec.get("roleName")
	if !isZero(role.was) && !isZero(role.is) {
		fixed = append(fixed, role)
	} else if role.is != defaultRole {
		j.fixedOnceFilled(newPool, role)
	}
	j.fixed(newPool, fixed...)

	limits := j.spec.get("updateConfig")
	if percentage := limits.get("maxUnavailablePercentage"); limits.isAdded() && percentage.isAdded() {
		const advice = "the stored pool keeps its default maxUnavailable, which excludes this; write maxUnavailable, and swap the two in a later change"
		j.refuse(finding.Proven, percentage, advice)
	}

	j.ignored("the new %s is admitted, and CAPA never sends it to EKS, so the nodes keep the old one; "+newPool, j.spec.get("instanceType"))
	j.launchTemplate()
}

// unwatched are the fields of a launch template that shape a node, and for which CAPA makes no new version of it.
var unwatched = []string{"rootVolume", "nonRootVolumes", "marketType"}

// watched are those for which it does. That version then has all of the new fields.
var watched = []string{
	"instanceType", "iamInstanceProfile", "ami", "imageLookupFormat", "imageLookupOrg", "imageLookupBaseOS", "sshKeyName",
	"instanceMetadataOptions", "enclaveOptions", "spotMarketOptions", "capacityReservationId", "privateDnsName", "additionalSecurityGroups",
}

func (j *judge) launchTemplate() {
	template := j.spec.get("awsLaunchTemplate")
	triggers := append(template.each(watched...), j.spec.get("additionalTags"))
	if template.isOnBothSides() && changesIn(triggers) == nil && !j.bootsOtherwise {
		const waits = "the new %s is admitted, and reaches EC2 only with the launch template's next version; " +
			"change one of additionalTags too, which makes one"
		j.ignored(waits, template.each(unwatched...)...)
	}
}

func (j *judge) rosaPool() {
	// The CRD's own rules run only on a field that is there before and after.
	inCRD := j.spec.each("nodePoolName", "subnet", "volumeSize")
	fixed := slices.DeleteFunc(inCRD, func(f field) bool { return !f.isOnBothSides() })
	j.fixed(newPool, append(fixed, j.spec.each("additionalSecurityGroups", "additionalTags")...)...)
	j.ignored("the new %s is admitted, and CAPA never sends it to ROSA, so the nodes keep the old one; "+newPool, j.spec.get("volumeSize"))
}

package admission

import (
	"time"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

func (j *judge) machinePool(spec manifest.Field) {
	launch := spec.Get("awsLaunchTemplate")
	j.volumes(launch)
	j.rootThroughput(launch)
	j.market(launch)
	j.spotWithReservation(launch)
	j.references(launch.Get("additionalSecurityGroups"), true)
	j.references(spec.Get("subnets"), true)
	j.tags(spec.Get("additionalTags"))
	j.lifecycleHooks(spec)
	if spot := launch.Get("spotMarketOptions"); spot.Exists() && spec.Get("mixedInstancesPolicy").Exists() {
		const fix = "ask for spot in the policy's instancesDistribution"
		j.refuse(spot, "spotMarketOptions and mixedInstancesPolicy exclude each other; "+fix)
	}
	if market := launch.Get("marketType"); market.Text() == "Spot" && !launch.Get("spotMarketOptions").Exists() {
		j.refuseLaunch(market, "CAPA crashes on a pool that has marketType: Spot and no spotMarketOptions; "+
			"add spotMarketOptions: {}, or ask for spot in a mixedInstancesPolicy alone")
	}
	j.enclave(spec)
	j.duration(spec.Get("defaultInstanceWarmup"))
	if coolDown, ok := j.duration(spec.Get("defaultCoolDown")); ok && coolDown <= -time.Second {
		j.refuse(spec.Get("defaultCoolDown"), "the cool-down must not be negative")
	}
	refresh := spec.Get("refreshPreferences")
	j.needs(refresh, "maxHealthyPercentage", "minHealthyPercentage")
	most, hasMost := refresh.Get("maxHealthyPercentage").Int()
	if least, hasLeast := refresh.Get("minHealthyPercentage").Int(); hasMost && hasLeast && most-least > 100 {
		j.refuse(refresh.Get("maxHealthyPercentage"), "this may be at most 100 above minHealthyPercentage")
	}
}

func (j *judge) enclave(spec manifest.Field) {
	isEdge := func(zone string) bool {
		_, kind := catalog.ParseZone(zone)
		return kind.Edge()
	}
	enabled := spec.Get("awsLaunchTemplate", "enclaveOptions", "enabled")
	if isTrue(enabled) && spec.Get("availabilityZones").Contains(isEdge) {
		j.refuseLaunch(enabled, "CAPA launches no enclave in a Local or Wavelength Zone; remove this, or that zone")
	}
}

func (j *judge) lifecycleHooks(spec manifest.Field) {
	for _, hook := range spec.Get("lifecycleHooks").Items() {
		if hook.IsMap() && hook.Get("name").Text() == "" {
			j.refuse(hook.Get("name"), "a lifecycle hook needs a name")
		}
		j.needs(hook, "notificationTargetARN", "roleARN")
		j.needs(hook, "roleARN", "notificationTargetARN")
		heartbeat := hook.Get("heartbeatTimeout")
		if timeout, ok := j.duration(heartbeat); ok && (timeout < 30*time.Second || timeout > 48*time.Hour) {
			j.refuse(heartbeat, "the timeout must be from 30s to 48h")
		}
	}
}

func (j *judge) managedPool(spec manifest.Field) {
	j.tags(spec.Get("additionalTags"))
	j.lifecycleHooks(spec)
	j.managedScaling(spec.Get("scaling"))
	if access := spec.Get("remoteAccess"); isTrue(access.Get("public")) {
		j.exclusive(access, "public", "sourceSecurityGroups")
	}
	update := spec.Get("updateConfig")
	if update.IsMap() && update.Get("maxUnavailable").Exists() == update.Get("maxUnavailablePercentage").Exists() {
		j.refuse(update, "set exactly one of maxUnavailable and maxUnavailablePercentage")
	}
	if launch := spec.Get("awsLaunchTemplate"); launch.Exists() {
		j.besideLaunchTemplate(spec, launch)
	}
	j.managedImage(spec)
	j.managedLabels(spec.Get("labels"))
	j.managedTaints(spec.Get("taints"))
}

func (j *judge) managedScaling(scaling manifest.Field) {
	least, hasLeast := scaling.Get("minSize").Int()
	most, hasMost := scaling.Get("maxSize").Int()
	switch {
	case least < 0:
		j.refuse(scaling.Get("minSize"), "minSize must not be negative")
	case hasMost && (most < 0 || hasLeast && most < least):
		j.refuse(scaling.Get("maxSize"), "maxSize is %d, and must be at least minSize, %d", most, least)
	case hasMost && most == 0:
		j.refuseLaunch(scaling.Get("maxSize"), "EKS needs a maxSize of at least 1")
	case hasMost && !scaling.Get("minSize").Exists():
		j.refuseLaunch(scaling.Get("maxSize"), "CAPA cannot create a group that has maxSize and no minSize; add it")
	}
}

func (j *judge) besideLaunchTemplate(spec, launch manifest.Field) {
	if f := spec.Get("instanceType"); f.Exists() {
		j.refuse(f, "with a launch template, write instanceType under awsLaunchTemplate")
	}
	if f := spec.Get("diskSize"); f.Exists() {
		j.refuse(f, "with a launch template, write awsLaunchTemplate.rootVolume.size in place of diskSize")
	}
	if f := launch.Get("iamInstanceProfile"); isSet(f) {
		j.refuse(f, "a managed pool's launch template cannot have iamInstanceProfile; use the pool's roleName")
	}
	if f := spec.Get("remoteAccess"); f.IsMap() {
		j.refuseLaunch(f, "EKS takes no remoteAccess beside a launch template; write sshKeyName under awsLaunchTemplate")
	}
	switch market, spot := launch.Get("marketType"), launch.Get("spotMarketOptions"); {
	case market.Text() == "Spot" || spot.IsMap() && !market.Exists():
		j.refuseLaunch(market.Or(spot), "EKS takes no launch template that asks for spot; remove this, and set capacityType: spot")
	case market.Text() == "CapacityBlock" && (spot.IsMap() || !launch.Get("capacityReservationId").Exists()):
		j.refuseLaunch(market, "marketType: CapacityBlock needs capacityReservationId, and no spotMarketOptions")
	}
	j.enclave(spec)
}

// managedImage follows CAPA: a launch template always gets an image id, and amiType is sent unless ami.id is set.
func (j *judge) managedImage(spec manifest.Field) {
	amiType := spec.Get("amiType")
	launch := spec.Get("awsLaunchTemplate")
	ami := launch.Get("ami")
	switch {
	case !launch.Exists() && amiType.Text() == "CUSTOM":
		j.refuseLaunch(amiType, "amiType: CUSTOM needs an awsLaunchTemplate that names the image")
	case launch.IsMap() && !ami.Get("id").Exists() && ami.Text() == "" && isNot(amiType, "CUSTOM"):
		j.refuseLaunch(amiType.Or(launch), "CAPA puts an image id in the launch template, and beside one EKS takes "+
			"no amiType but CUSTOM; set amiType: CUSTOM, and choose the image with awsLaunchTemplate.ami")
	}
}

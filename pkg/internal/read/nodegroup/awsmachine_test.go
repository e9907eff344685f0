package nodegroup_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

func TestAnAWSMachineTemplateIsReadAsCAPALaunchesIt(t *testing.T) {
	wantChanges(t, "Machine.", withMachine, []row{
		{"the root volume", "rootVolume: {size: 100}", "RootVolumeGiB=100"},
		{"other volumes", "nonRootVolumes: [{deviceName: /dev/sdb, size: 50}, {deviceName: /dev/sdc}]",
			"OtherVolumes={Device=/dev/sdb SizeGiB=50}, {Device=/dev/sdc}"},
		{"one interface is the first", "networkInterfaces: [eni-1]", ""},
		{"further interfaces", "networkInterfaces: [eni-1, eni-2, eni-3]", "OtherInterfaces=2"},
		{"a public address needs no private subnet", "publicIP: true", "NeedsPublicSubnet=set; no NeedsPrivateSubnet"},
		{"nor may a variable", "publicIP: '${P}'", "no NeedsPrivateSubnet"},
		{"no public address", "publicIP: false", ""},
		{"empty spot options mean spot", "spotMarketOptions: {}", "Market=Spot; Interruptible=Spot"},
		{"spot options that may be nothing", "spotMarketOptions: '${S}'", "Market=${S}; Interruptible=${S}"},
		{"the market type alone is not interruptible", "marketType: Spot", "Market=Spot"},
		{"the market type wins", "marketType: CapacityBlock, spotMarketOptions: {}",
			"Market=CapacityBlock; Interruptible=Spot"},
		{"a dedicated host", "tenancy: host, hostID: h-1, hostAffinity: default",
			"Tenancy=host; HostID=h-1; HostAffinity=default"},
		{"a host on demand", "dynamicHostAllocation: {}", "DynamicHost=set"},
		{"a placement group", "placementGroupName: g, placementGroupPartition: 2",
			"PlacementGroup=g; PlacementPartition=2"},
		{"EFA", "networkInterfaceType: efa", "InterfaceType=efa"},
		{"IPv6", "assignPrimaryIPv6: enabled", "PrimaryIPv6=enabled"},
		{"user data in the clear", "cloudInit: {insecureSkipSecretsManager: true}", "no SecretUserData"},
		{"user data in a secret", "cloudInit: {insecureSkipSecretsManager: false}", ""},
		{"user data that may be either", "cloudInit: {insecureSkipSecretsManager: '${S}'}", "no SecretUserData"},
		{"Ignition uses no secret store", "ignition: {version: '3.4'}", "BucketUserData=set; no SecretUserData"},
	})
}

func filter(name, values string) string { return "{name: " + name + ", values: [" + values + "]}" }

func TestAMachinesSubnetOrItsFiltersGiveItsPlace(t *testing.T) {
	subnet := func(filters string) string { return "subnet: {filters: [" + filters + "]}" }
	zoneA := filter("availability-zone", "a")
	wantChanges(t, "Machine.", withMachine, []row{
		{"an id", "subnet: {id: subnet-1}", "ChoosesSubnets; Subnets=subnet-1"},
		{"zones", subnet(filter("availability-zone", "a, b")), "ChoosesSubnets; Zones=a, b"},
		{"EC2's other spelling", subnet(filter("availabilityZone", "a")), "ChoosesSubnets; Zones=a"},
		{"after another filter", subnet(filter("vpc-id", "v") + ", " + zoneA), "ChoosesSubnets; Zones=a"},
		{"a star", subnet(filter("availability-zone", "a, 'us-*'")), "ChoosesSubnets"},
		{"a question mark", subnet(filter("availability-zone", "'us-east-1?'")), "ChoosesSubnets"},
		{"v1beta1's failure domain wins", "failureDomain: c, " + subnet(zoneA), "ChoosesSubnets; Zones=c; FilteredZones=a"},
		{"a placeholder", "subnet: '${S}'", "ChoosesSubnets; Findings=placeholder (unproven)"},
	})
	g := read(t, fleettest.Group{Machine: m5 + "failureDomain: c, " + subnet(zoneA), MachineSpec: "failureDomain: d"})
	if zones := g.Machine.Zones; len(zones) != 1 || zones[0].Text != "d" {
		t.Errorf("the Machine's failure domain gave %v", zones)
	}
}

package nodegroup_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

const launchM5 = "awsLaunchTemplate: {instanceType: m5.large}, "

var selfManaged = fleettest.Group{Pool: "AWSMachinePool", Machine: launchM5, BootstrapKind: "KubeadmConfig"}

func withPool(t *testing.T, spec string) *declared.Group {
	g := selfManaged
	g.Machine += spec
	return read(t, g)
}

func TestAPlainAWSMachinePoolGetsCAPAsDefaults(t *testing.T) {
	wantFacts(t, read(t, selfManaged), `Kind=MachinePool; Name=w; Version=v1.32.0; Types=m5.large; Bootstrap=KubeadmConfig;
		Sources=MachinePool, AWSMachinePool, KubeadmConfig; Scaling.InAnnotations; Machine.Known;
		Machine.Image.Family=ubuntu; Pool.Resource=AWSMachinePool; Pool.RollsOnTags`)
}

func TestAMachinePoolsOwnFieldsAreRead(t *testing.T) {
	const key = "cluster.x-k8s.io/replicas-managed-by"
	managedBy := func(value string) string { return inMetadata + "annotations: {" + key + ": '" + value + "'}" }
	wantChanges(t, "", editing(selfManaged.String()), []row{
		{"failure domains", inSpec + "failureDomains: [a, '', b], template: {", "Machine.Zones=a, b"},
		{"CAPA never reads the single one", inMachine + "failureDomain: a", ""},
		{"taints reach no node", inMachine + "taints: [{key: a, effect: NoSchedule}]", ""},
		{"managed elsewhere", managedBy("ca"), "Scaling.ManagedBy=ca; Annotations=" + key + ":ca"},
		{"the key alone counts", managedBy(""), "Scaling.ManagedBy=an external autoscaler; Annotations=" + key + ":"},
		{"false does not", managedBy("false"), "Annotations=" + key + ":false"},
		{"the launch template", "m5.large -> m5.large, rootVolume: {size: 30}, spotMarketOptions: {}",
			"Machine.RootVolumeGiB=30; Machine.Market=Spot"},
		{"no type", "{instanceType: m5.large} -> {}", `Types=""; Unresolved=instance-type-missing`},
		{"an image by id is for no type",
			"m5.large} -> m5.large, ami: {id: ami-1}}, mixedInstancesPolicy: {overrides: [{instanceType: c5.large}]}",
			"Types=c5.large; Machine.Image.Origin=id; Machine.Image.ID=ami-1; Machine.Image.Family=custom"},
	})
}

func TestAnAWSMachinePoolIsReadAsCAPALaunchesIt(t *testing.T) {
	onDemand := func(percent string) string {
		return "mixedInstancesPolicy: {instancesDistribution: {onDemandPercentageAboveBaseCapacity: " + percent + "}}"
	}
	byTag := "{filters: [" + filter("tag-key", "t") + "]}"
	byZone := "{filters: [" + filter("availability-zone", "a, b") + "]}"
	wantChanges(t, "Machine.", withPool, []row{
		{"overrides replace the type", "mixedInstancesPolicy: {overrides: [{instanceType: c5.large}, {instanceType: c6i.large}]}",
			"Types=c5.large, c6i.large; Image.ForType=m5.large"},
		{"all on demand", onDemand("100"), ""},
		{"some spot", onDemand("99"), "Market=Spot"},
		{"all spot", onDemand("0"), "Market=Spot"},
		{"bounds", "minSize: 1, maxSize: 4", "Scaling.PoolMin=1; Scaling.PoolMax=4"},
		{"zones", "availabilityZones: [a, b]", "Zones=a, b"},
		{"private subnets only", "availabilityZoneSubnetType: private", "NeedsPrivateSubnet"},
		{"any subnet", "availabilityZoneSubnetType: all", ""},
		{"no subnets", "subnets: []", ""},
		{"a subnet by id", "subnets: [{id: s1}]", "ChoosesSubnets; Subnets=s1"},
		{"a filter of any zone", "subnets: [" + byTag + "]", `ChoosesSubnets; FilteredZones=""`},
		{"all filters make one query", "subnets: [{id: s1}, " + byTag + ", " + byZone + ", " + byTag + "]",
			"ChoosesSubnets; Subnets=s1; FilteredZones=a, b"},
		{"a placeholder for the subnets", "subnets: '${S}'", "ChoosesSubnets; Findings=placeholder (unproven)"},
		{"tags", "additionalTags: {a: b, c: d}", "Pool.Tags=a:b, c:d"},
		{"tags that cannot be added to", "additionalTags: '${T}'", "no Pool.Resource"},
		{"no instance refresh", "refreshPreferences: {disable: true}", "no Pool.RollsOnTags"},
	})
}

func TestAPoolsZonesWinOverTheMachinePoolsFailureDomains(t *testing.T) {
	g := selfManaged
	g.Spec = "failureDomains: [a, b]"
	g.Machine += "availabilityZones: [c]"
	if zones := factsOf(read(t, g))["Machine.Zones"]; zones != "c" {
		t.Errorf("got %s", zones)
	}
}

func TestAROSAPoolIsConfiguredByItsService(t *testing.T) {
	g := read(t, fleettest.Group{Pool: "ROSAMachinePool", Machine: m5 + `volumeSize: 300, availabilityZone: a, subnet: s1,
  labels: {k: v}, taints: [{key: t, value: u, effect: NoSchedule}], autoscaling: {minReplicas: 1, maxReplicas: 4}`})
	wantFacts(t, g, `Kind=MachinePool; Name=w; Manager=ROSA; Version=v1.32.0; Types=m5.large;
		Sources=MachinePool, ROSAMachinePool; Labels=k=v; Taints=t=u:NoSchedule; Kubelet.ByService;
		Scaling.InAnnotations; Scaling.PoolMin=1; Scaling.PoolMax=4;
		Machine.Known; Machine.RootVolumeGiB=300; Machine.Zones=a; Machine.Subnets=s1; Machine.Image.Family=rhcos;
		Machine.Image.Sizing.Reason=ROSA runs the nodes`)
}

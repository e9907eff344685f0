package check_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

type group = fleettest.Group

type ruleCase struct {
	group group
	want  string
}

func eachCase(t *testing.T, c config.Config, cases map[string]ruleCase) {
	t.Helper()
	for name, test := range cases {
		findings := fleettest.Run(t, test.group.String(), c, pipeline.Check).Findings
		if got := fleettest.Problems(findings); got != test.want {
			t.Errorf("%s: got %v, want %s", name, findings, test.want)
		}
	}
}

func TestATypeThatIsNotOfferedFailsOnlyAGroupWithNoOther(t *testing.T) {
	pool := func(types string) group {
		return group{
			Pool: "AWSMachinePool", AWSCluster: " ",
			Machine: "minSize: 0, maxSize: 1, awsLaunchTemplate: {}, mixedInstancesPolicy: {overrides: [" + types + "]}",
		}
	}
	inZone := pool("{instanceType: m5.large}")
	inZone.Machine += ", availabilityZones: [us-east-1e]"
	inEither := pool("{instanceType: m5.large}")
	inEither.Machine += ", availabilityZones: [us-east-1a, us-east-1e]"
	eachCase(t, config.Config{Snapshot: "../catalog/snapshot.txt"}, map[string]ruleCase{
		"alone":         {pool("{instanceType: hpc6a.48xlarge}"), "error instance-type-not-offered"},
		"one of two":    {pool("{instanceType: hpc6a.48xlarge}, {instanceType: m5.large}"), "warning instance-type-not-offered"},
		"its only zone": {inZone, "error instance-type-not-offered"},
		"one zone":      {inEither, "warning instance-type-not-offered"},
	})
	eachCase(t, config.Config{}, map[string]ruleCase{
		"by another account's snapshot": {inZone, "warning instance-type-not-offered"},
	})
}

func TestBoundsAreWhatTheAutoscalerParses(t *testing.T) {
	bounds := func(least, most string) group {
		const prefix = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-"
		return group{Machine: "instanceType: m5.large", Annotations: prefix + "min-size: " + least + ", " + prefix + "max-size: " + most}
	}
	eachCase(t, config.Config{}, map[string]ruleCase{
		"equal":         {bounds(`"2"`, `"2"`), ""},
		"min above max": {bounds(`"3"`, `"2"`), "error bounds-invalid"},
		"negative":      {bounds(`"-1"`, `"2"`), "error bounds-invalid"},
		"a fraction":    {bounds(`"0"`, `"2.5"`), "error bounds-invalid"},
		"unquoted":      {bounds(`"0"`, `2`), "error bounds-invalid"},
	})
}

func TestHardwareRulesFollowEC2sData(t *testing.T) {
	eachCase(t, config.Config{}, map[string]ruleCase{
		"the last partition": {group{Machine: "instanceType: m5.large, placementGroupName: p, placementGroupPartition: 7"}, ""},
		"one beyond":         {group{Machine: "instanceType: m5.large, placementGroupName: p, placementGroupPartition: 8"}, "error placement-group-invalid"},
		"EFA":                {group{Machine: "instanceType: c5n.18xlarge, networkInterfaceType: efa"}, ""},
		"no EFA":             {group{Machine: "instanceType: m5.large, networkInterfaceType: efa"}, "error efa-unsupported"},
	})
}

package fit_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
	"github.com/capa-annotator/capa-annotator/pkg/internal/view/fit"
)

func recording(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The recordings are of cluster-autoscaler 1.36.1, with one group at a time at zero replicas.
func TestAsIsAgreesWithTheAutoscaler(t *testing.T) {
	for groups, pods := range map[string]string{
		"annotated": "pods", "unannotated": "pods", "status-only": "pods", "aws-provider": "aws-provider-pods",
		"tagged": "tagged-pods", "edges": "edges-pods",
	} {
		workloads := fleettest.Resources(t, recording(t, pods+".yaml"))
		answer, err := fit.Judge(workloads, fleettest.Inspect(t, recording(t, groups+".yaml")), fit.Options{AsIs: true})
		if err != nil {
			t.Fatal(err)
		}
		verdicts := map[string]fit.Group{}
		for _, w := range answer.Workloads {
			for _, g := range w.Groups {
				verdicts[w.Name+" "+g.Kind+"/"+g.Name] = g
			}
		}
		for _, line := range strings.Split(strings.TrimSpace(recording(t, groups+".tsv")), "\n")[1:] {
			row := strings.Split(line, "\t")
			got, ok := verdicts[row[0]+" "+row[1]]
			if !ok || got.Verdict == fit.Unknown || (got.Verdict != fit.No) != (row[2] == "wakes") {
				t.Errorf("%s: %v: got %s %v", groups, row, got.Verdict, got.Reasons)
			}
		}
	}
}

const taggedPool = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool,
 metadata: {name: p, annotations: {cluster.x-k8s.io/replicas-managed-by: external-autoscaler}},
 spec: {template: {spec: {
   bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: EKSConfig, name: p}},
   infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: p}}}}}
---
{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool, metadata: {name: p},
 spec: {minSize: 0, maxSize: 5, awsLaunchTemplate: {rootVolume: {size: %s}}, mixedInstancesPolicy: {overrides: [%s]}}}
---
{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfig, metadata: {name: p},
 spec: {kubeletExtraArgs: {node-labels: "%s", register-with-taints: "%s"}}}
`

func TestWithOurTagsAPoolWakesForWhatFitsItsNode(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	withTags := config.Config{Dialects: []string{"asg-tags"}}
	fitting := 0
	for range 500 {
		pool := fmt.Sprintf(taggedPool, pick("20", "200"),
			pick("{instanceType: m5.large}", "{instanceType: m5.4xlarge}, {instanceType: c5.large}", "{instanceType: g4ad.xlarge}",
				"{instanceType: inf2.xlarge}", "{instanceType: g5.12xlarge}, {instanceType: g5.xlarge}"),
			pick("team=ml", "team=web,empty="), pick("", "batch=yes:NoSchedule", "batch:NoExecute"))
		workload := pod(requesting(pick("", "cpu: 1", "cpu: 6", "memory: 1Gi", "memory: 30Gi", "ephemeral-storage: 50Gi",
			"nvidia.com/gpu: 1", "nvidia.com/gpu: 2", "amd.com/gpu: 1", "aws.amazon.com/neuron: 1")) +
			pick("", ", nodeSelector: {team: ml}", `, nodeSelector: {empty: ""}`) + pick("", ", tolerations: [{operator: Exists}]"))
		f := fleettest.Run(t, pool, withTags, pipeline.Inspect).Fleet
		answer, err := fit.Judge(fleettest.Resources(t, workload), f, fit.Options{})
		if err != nil {
			t.Fatal(err)
		}
		g := answer.Workloads[0].Groups[0]
		if g.Imagined.Fits != g.Real.Fits {
			t.Fatalf("imagined %v, real %v:\n%s%s", g.Imagined.Reasons, g.Real.Reasons, pool, workload)
		}
		if g.Real.Fits {
			fitting++
		}
	}
	if fitting < 50 {
		t.Errorf("only %d fit", fitting)
	}
}

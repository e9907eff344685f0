package annotator_test

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"

	"github.com/capa-annotator/capa-annotator/pkg/annotator"
)

// This is a program written against the first release. It names every field, and must always compile.
func TestTheFirstReleasesFieldsRemain(t *testing.T) {
	c := annotator.Config{
		Dialects: []string{"autoscaler"}, Resources: "allocatable", MemoryOverheadPercent: new(7.5), Existing: "keep",
		DefaultRegion: "us-east-1", OnlyNamespace: "a", EBSCSI: true, StartupTaints: []string{"a"},
		SyncMachineLabels: []string{"a"}, OpenShiftLabels: true, Snapshot: "",
		Severity: map[string]string{"placeholder": "info"},
		InstanceTypes: []annotator.InstanceType{{
			Name: "g9z.large", VCPUs: 2, MemoryMiB: 8192, Architecture: "arm64", Hypervisor: "nitro",
			Accelerator: "nvidia.com/gpu", AcceleratorCount: new(1), AcceleratorModel: "Z", FractionalGPU: new(false),
			NetworkCards: 1, NetworkInterfaces: 3, IPv4PerInterface: 10, IPv6: new(true), EFA: new(false),
			EBSAttachments: 27, EBSLimit: "shared", DedicatedHosts: new(true),
			UsageClasses: []string{"spot"}, PlacementStrategies: []string{"spread"},
		}},
	}
	if err := annotator.ProcessorWith(c).Process(&framework.ResourceList{}); err != nil {
		t.Error(err)
	}
}

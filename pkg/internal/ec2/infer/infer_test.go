package main

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
)

// The figures are those of AWS's pages on each family.
func TestANameGivesItsFigures(t *testing.T) {
	for name, want := range map[string]figures{
		"c6g.medium":      {vcpus: 1, memoryMiB: 2 << 10, architecture: "arm64"},
		"m7i-flex.large":  {vcpus: 2, memoryMiB: 8 << 10, architecture: "amd64"},
		"r6gd.xlarge":     {vcpus: 4, memoryMiB: 32 << 10, architecture: "arm64"},
		"c7a.48xlarge":    {vcpus: 192, memoryMiB: 384 << 10, architecture: "amd64"},
		"r7iz.metal-16xl": {vcpus: 64, memoryMiB: 512 << 10, architecture: "amd64"},
		"m6i.metal":       {},
		"c5n.large":       {},
		"g6.xlarge":       {},
		"mac2.metal":      {},
		"cr1.8xlarge":     {},
	} {
		if got, ok := readName(name); got.figures != want || ok != (want != figures{}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func byName(types ...catalog.InstanceType) map[string]catalog.InstanceType {
	index := map[string]catalog.InstanceType{}
	for _, t := range types {
		index[t.Name] = t
	}
	return index
}

func TestAFamilyThatBreaksTheRuleIsRefused(t *testing.T) {
	published := byName(catalog.InstanceType{Name: "c8x.xlarge"}, catalog.InstanceType{Name: "c9x.large"}, catalog.InstanceType{Name: "c9i.large"})
	for name, edit := range map[string]func(*catalog.InstanceType){
		"vCPUs":        func(t *catalog.InstanceType) { t.VCPUs = 1 },
		"memory":       func(t *catalog.InstanceType) { t.MemoryMiB = 5376 },
		"architecture": func(t *catalog.InstanceType) { t.Architecture = "arm64" },
		"accelerator":  func(t *catalog.InstanceType) { t.AcceleratorCount = new(1) },
	} {
		recorded := catalog.InstanceType{Name: "c8x.large", VCPUs: 2, MemoryMiB: 4096, Architecture: "amd64"}
		if got := infer(byName(recorded), published); len(got.types) != 3 {
			t.Fatalf("by the rule: got %v", got.types)
		}
		edit(&recorded)
		got := infer(byName(recorded), published)
		if names := slices.Collect(maps.Keys(got.types)); !slices.Equal(names, []string{"c9i.large"}) {
			t.Errorf("%s: got %v", name, names)
		}
		if report := got.report(); !strings.Contains(report, "- `c*x`, as on c8x.large\n") || !strings.Contains(report, "- c9x: large\n") {
			t.Errorf("%s: %s", name, report)
		}
	}
}

func TestTheRecordingStaysWhereATableContradictsIt(t *testing.T) {
	recorded := catalog.InstanceType{Name: "i9.large", VCPUs: 2, NetworkInterfaces: 15, EBSLimit: "shared"}
	table := catalog.InstanceType{Name: "i9.large", NetworkInterfaces: 8, IPv4PerInterface: 50, EBSLimit: "dedicated"}
	got := infer(byName(recorded), byName(table))
	want := []string{"i9.large: networkInterfaces is 15, and the tables say 8"}
	if len(got.types) > 0 || !slices.Equal(got.contradictions, want) {
		t.Errorf("got %+v", got)
	}
}

// The driver answers 27, shared, for any name at all.
func TestAVolumeLimitIsNeverTheDriversDefault(t *testing.T) {
	types := published()
	if got := types["m5.large"]; got.NetworkInterfaces != 3 || got.IPv4PerInterface != 10 || got.EBSAttachments != 0 {
		t.Errorf("m5.large, which its table lacks: %+v", got)
	}
	if got := types["m7i.metal-48xl"]; got.EBSAttachments != 79 || got.Hypervisor != "none" {
		t.Errorf("m7i.metal-48xl: %+v", got)
	}
}

func TestTheEmbeddedTypesAreUpToDate(t *testing.T) {
	output := filepath.Join(t.TempDir(), "inferred.txt")
	var report bytes.Buffer
	if err := run("../catalog/snapshot.txt", output, &report); err != nil {
		t.Fatal(err)
	}
	t.Log(report.String())
	got, _ := os.ReadFile(output)
	embedded, _ := os.ReadFile("../catalog/inferred.txt")
	if len(got) == 0 || !bytes.Equal(got, embedded) {
		t.Error("inferred.txt is stale; run make types")
	}
}

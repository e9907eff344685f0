package e2e

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/pipeline"
)

// referenceRows gives the rows of a table for the types that are known here too.
func referenceRows(t *testing.T, name string) (rows [][]string) {
	types := catalog.Embedded()
	for line := range strings.Lines(read(t, outsideData(t, "reference"), name)) {
		if row := strings.Fields(line); types.Type(row[0]) != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestPodsCPUAndMemoryEqualKarpenters(t *testing.T) {
	rows := referenceRows(t, "karpenter-allocatable.tsv")
	var fleet strings.Builder
	for _, row := range rows {
		fleet.WriteString(eksGroup(row[0]))
	}
	groups := groupsIn(t, annotate(t, fleet.String(), "--resources", "allocatable"))
	nominal := groupsIn(t, annotate(t, fleet.String()))
	for _, row := range rows {
		memory := resource.MustParse(row[3] + "Mi")
		vcpus := resource.MustParse(row[2])
		node := imagine(t, nominal[row[0]])
		isSized := node.Resources["cpu"] == vcpus.MilliValue() && node.Resources["memory"] == memory.MilliValue()
		if !isSized || node.Labels["kubernetes.io/arch"] != row[1] {
			t.Errorf("%s: got %v, want %v", row[0], node, row[1:4])
		}
		cpu := resource.MustParse(row[4])
		got := imagine(t, groups[row[0]]).Resources
		if got["cpu"] != cpu.MilliValue() || strconv.FormatInt(got["pods"]/1000, 10) != row[6] {
			t.Errorf("%s: got %v, want cpu %s and %s pods", row[0], got, row[4], row[6])
		}
	}
	t.Logf("%d types", len(rows))
	if len(rows) < 1357 {
		t.Error("some that the manual counts are not known")
	}
}

func TestMemoryBeatsKarpentersEstimate(t *testing.T) {
	var ours, karpenters []float64
	types := catalog.Embedded()
	for line := range strings.Lines(read(t, outsideData(t, "reference"), "measured-memory-by-image.tsv")) {
		var name, imageName string
		var nominal, least, most int64
		if _, err := fmt.Sscan(line, &name, &imageName, &nominal, &least, &most); err != nil {
			continue // the header
		}
		// The nominal sizes are the table's, so that types beyond the snapshot count too.
		c := config.Config{InstanceTypes: []catalog.InstanceType{{Name: name, VCPUs: 1, MemoryMiB: int(nominal), Architecture: "amd64"}}}
		memory := fleettest.Run(t, fleettest.Group{Machine: "instanceType: " + name}.String(), c, pipeline.Inspect).Fleet.Groups[0].Node.Memory
		if most > memory.Visible+memory.MayExceed {
			t.Errorf("%s had %d MiB, outside fit's band: %+v", name, most, memory)
		}
		ours = append(ours, 100*float64(least-memory.Visible)/float64(least))

		// Karpenter takes 64 MiB from an arm64 type, and then a flat 7.5%.
		estimate := float64(nominal)
		if known := types.Type(name); known != nil && known.Architecture == "arm64" {
			estimate -= 64
		}
		estimate -= math.Ceil(0.075 * estimate)
		karpenters = append(karpenters, 100*(float64(least)-estimate)/float64(least))
	}
	summary := func(name string, shortfalls []float64) (tooHigh int, median float64) {
		slices.Sort(shortfalls)
		tooHigh, _ = slices.BinarySearch(shortfalls, 0)
		median = shortfalls[len(shortfalls)/2]
		t.Logf("%s: too high on %d of %d rows; shortfall from %.2f%% to %.2f%%, median %.2f%%",
			name, tooHigh, len(shortfalls), shortfalls[0], slices.Max(shortfalls), median)
		return tooHigh, median
	}
	tooHigh, median := summary("ours", ours)
	if _, karpenterMedian := summary("Karpenter", karpenters); tooHigh > 0 || median > 0.25 || median >= karpenterMedian || len(ours) < 1800 {
		t.Fail()
	}
}

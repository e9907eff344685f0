package e2e

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/capa-annotator/capa-annotator/pkg/internal/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/node"
)

// referenceRows gives the rows of a table for the types that the snapshot has too.
func referenceRows(t *testing.T, name string) (rows [][]string) {
	types := catalog.Embedded()
	for line := range strings.Lines(read(t, outsideData(t, "reference"), name)) {
		if row := strings.Fields(line); types.Type(row[0]) != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestPodsAndCPUEqualKarpenters(t *testing.T) {
	rows := referenceRows(t, "karpenter-allocatable.tsv")
	var fleet strings.Builder
	for _, row := range rows {
		fleet.WriteString(eksGroup(row[0]))
	}
	groups := groupsIn(t, annotate(t, fleet.String(), "--resources", "allocatable"))
	for _, row := range rows {
		cpu := resource.MustParse(row[4])
		got := imagine(t, groups[row[0]]).Resources
		if got["cpu"] != cpu.MilliValue() || strconv.FormatInt(got["pods"]/1000, 10) != row[6] {
			t.Errorf("%s: got %v, want cpu %s and %s pods", row[0], got, row[4], row[6])
		}
	}
	t.Logf("%d types", len(rows))
	if len(rows) < 1000 {
		t.Error("too few to show anything")
	}
}

func TestMemoryBeatsKarpentersEstimate(t *testing.T) {
	// The nominal sizes are the table's, so that retired types count too.
	var fleet strings.Builder
	var types []catalog.InstanceType
	measured := map[string]float64{}
	for line := range strings.Lines(read(t, outsideData(t, "reference"), "measured-memory.tsv")) {
		row := strings.Fields(line)
		if nominal, err := strconv.Atoi(row[2]); err == nil {
			measured[row[0]], _ = strconv.ParseFloat(row[3], 64)
			types = append(types, catalog.InstanceType{Name: row[0], VCPUs: 1, MemoryMiB: nominal, Architecture: "amd64"})
			// With nothing reserved, allocatable is the capacity.
			fleet.WriteString(group(row[0], "instanceType: "+row[0], "KubeadmConfigTemplate",
				`joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {eviction-hard: "memory.available<0%"}}}`))
		}
	}
	config, path := `{"apiVersion": "capa-annotator.io/v1", "kind": "CapacityAnnotator", "spec": {"instanceTypes": `, t.TempDir()+"/config.json"
	list, _ := json.Marshal(types)
	write(t, path, config+string(list)+"}}")
	groups := groupsIn(t, annotate(t, fleet.String(), "--resources", "allocatable", "--config", path))

	var shortfalls []float64
	var tooHigh []string
	var karpenters []float64
	withinBand := 0
	for _, instanceType := range types {
		actual := measured[instanceType.Name]
		// Karpenter takes a flat 7.5%, and 64 MiB more from an arm64 type, which the table does not mark.
		nominal := float64(instanceType.MemoryMiB)
		karpenters = append(karpenters, 100*(actual-nominal+math.Ceil(0.075*nominal))/actual)
		missing := actual - float64(imagine(t, groups[instanceType.Name]).Resources["memory"]/mebibyte)
		shortfalls = append(shortfalls, 100*missing/actual)
		if missing < 0 {
			tooHigh = append(tooHigh, instanceType.Name)
		}
		if below, above := node.MemoryError(int64(instanceType.MemoryMiB)); missing >= -float64(below) && missing <= float64(above) {
			withinBand++
		}
	}
	slices.Sort(shortfalls)
	n := len(shortfalls)
	median := (shortfalls[(n-1)/2] + shortfalls[n/2]) / 2
	t.Logf("%d types: too high for %v, by up to %.1f%%; shortfall: median %.2f%%, worst %.1f%%; %d within fit's band",
		n, tooHigh, -shortfalls[0], median, shortfalls[n-1], withinBand)
	slices.Sort(karpenters)
	karpenterTooHigh, _ := slices.BinarySearch(karpenters, 0)
	t.Logf("Karpenter: too high for %d; median shortfall %.2f%%", karpenterTooHigh, karpenters[n/2])
	if len(tooHigh) >= karpenterTooHigh || median >= karpenters[n/2] {
		t.Error("Karpenter's estimate is the better one")
	}
	if n != 600 || len(tooHigh) > 2 || median > 2.5 || withinBand < n*9/10 {
		t.Fail()
	}
}

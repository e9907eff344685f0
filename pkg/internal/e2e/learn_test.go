package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/fleettest"
)

// boot is what a type has, with the KiB of memory that a real kernel saw.
type boot struct {
	instanceType     string
	vcpus, memoryKiB int64
}

// customImage does as a kubelet would, and shares no code with the product.
type customImage struct {
	osImage, bootstrapKind string
	// The reservations are fixed, and hold the eviction threshold. Under nodeadm they come on top of EKS's own.
	millicores, memoryMiB, diskMiB, pods int64
	// crashMiB is kept for a crash kernel, which the kubelet never sees.
	crashMiB int64
}

func drawImage(dice *rand.Rand) customImage {
	c := customImage{
		osImage:       []string{"Ubuntu 24.04.2 LTS", "Rocky Linux 9.5", "Flatcar Container Linux by Kinvolk", "Amazon Linux 2023.8"}[dice.IntN(4)],
		bootstrapKind: "KubeadmConfigTemplate",
		millicores:    dice.Int64N(600), memoryMiB: dice.Int64N(1800), diskMiB: dice.Int64N(3000), pods: 20 + dice.Int64N(230),
	}
	if dice.IntN(5) == 0 {
		c.crashMiB = 128 + dice.Int64N(128)
	}
	if strings.HasPrefix(c.osImage, "Amazon") && dice.IntN(2) == 0 {
		c.bootstrapKind = "NodeadmConfigTemplate"
		c.memoryMiB += 100
	}
	return c
}

// resources has thousandths, as imagine does. The volume is of 100 GiB, with the file system of a published Ubuntu node.
func (c customImage) resources(b boot) (capacity, allocatable map[string]int64) {
	const disk = 99054
	millicores, memoryMiB := c.millicores, c.memoryMiB
	if c.bootstrapKind == "NodeadmConfigTemplate" {
		t := catalog.Embedded().Type(b.instanceType)
		memoryMiB += 255 + 11*int64(t.NetworkInterfaces*(t.IPv4PerInterface-1)+2)
		millicores += 60 + min(b.vcpus-1, 1)*10 + min(max(b.vcpus-2, 0), 2)*5 + max(b.vcpus-4, 0)*25/10
	}
	memory := b.memoryKiB*1024_000 - c.crashMiB*mebibyte
	capacity = map[string]int64{"cpu": b.vcpus * 1000, "memory": memory, "ephemeral-storage": disk * mebibyte}
	return capacity, map[string]int64{
		"cpu": b.vcpus*1000 - millicores, "memory": memory - memoryMiB*mebibyte,
		"ephemeral-storage": disk*mebibyte*9/10 - c.diskMiB*mebibyte, "pods": c.pods * 1000,
	}
}

func (c customImage) node(b boot) string {
	list := func(resources map[string]int64) (text string) {
		for _, name := range slices.Sorted(maps.Keys(resources)) {
			text += fmt.Sprintf("%s: %dm, ", name, resources[name])
		}
		return text
	}
	capacity, allocatable := c.resources(b)
	kind := catalog.Embedded().Type(b.instanceType)
	if kind.Accelerator != "" {
		allocatable[kind.Accelerator] = int64(catalog.Accelerators(kind)) * 1000
	}
	n := fleettest.Node{
		Type: b.instanceType, Image: c.osImage, Annotations: fleettest.OwnedBy("MachineSet", b.instanceType+"-5fq9d"),
		Capacity: list(capacity), Allocatable: list(allocatable),
	}
	return strings.Replace(n.String(), "amd64", kind.Architecture, 1)
}

// learnFromOne learns each image from one Node, and compares the annotations with that size and the larger ones.
func learnFromOne(t *testing.T, seeds int, families [][]boot) (misses map[string]int) {
	var sizes int
	misses = map[string]int{}
	dir := t.TempDir()
	for seed := range seeds {
		dice := rand.New(rand.NewPCG(uint64(seed), 0))
		image, family := drawImage(dice), families[seed%len(families)]
		family = family[dice.IntN(len(family)-1):]
		manifests := ""
		for _, b := range family {
			manifests += group(b.instanceType, "instanceType: "+b.instanceType+", ami: {id: ami-1}, rootVolume: {size: 100}", image.bootstrapKind, "") + "---\n"
		}
		withNode := manifests + image.node(family[0])
		write(t, dir+"/learnt.yaml", succeed(t, "", withNode, "capa-annotator", "learn", "--resources", "allocatable"))
		if found := execute(t, dir, withNode, "capa-annotator", "check", "--config", "learnt.yaml").stdout; strings.Contains(found, "node-differs") {
			t.Errorf("seed %d, %+v: %s", seed, image, found)
		}
		annotated := groupsIn(t, annotate(t, manifests, "--config", dir+"/learnt.yaml"))
		for i, b := range family {
			sizes++
			_, allocatable := image.resources(b)
			for name, actual := range allocatable {
				shortfall := 100 * float64(actual-imagine(t, annotated[b.instanceType]).Resources[name]) / float64(actual)
				// The disk is no part of a size, and its error is that of the file system's model.
				isBound := i > 0 && name != "ephemeral-storage"
				switch miss := knownLearnMiss(image, b, shortfall); {
				case shortfall >= 0 && (shortfall <= 2 || !isBound):
				case name == "memory" && miss != "":
					misses[miss]++
				default:
					t.Errorf("seed %d, %+v, from %s: the %s of %s is %.2f%% low", seed, image, family[0].instanceType, name, b.instanceType, shortfall)
				}
			}
		}
	}
	t.Logf("%d images on %d sizes of %d families; known misses: %v", seeds, sizes, len(families), misses)
	return misses
}

// knownLearnMiss names the misses that docs/tested.md lists. Any other fails the test.
func knownLearnMiss(image customImage, b boot, shortfall float64) string {
	family, _, _ := strings.Cut(b.instanceType, ".")
	switch {
	case shortfall > 0 && shortfall < 4.3 && slices.Contains([]string{"m5", "t3a", "t4g"}, family):
		return "low on " + family
	case shortfall < 0 && shortfall > -0.1 && image.crashMiB > 0:
		return "high with a crash kernel"
	}
	return ""
}

func TestAProfileFromOneNodeHoldsForLargerSizes(t *testing.T) {
	m6i := []boot{{"m6i.large", 2, 7967032}, {"m6i.xlarge", 4, 16083256}, {"m6i.2xlarge", 8, 31556 << 10}}
	if misses := learnFromOne(t, 20, [][]boot{m6i}); len(misses) > 0 {
		t.Error(misses)
	}
}

// Sizes under 4 GiB cannot hold these reservations.
func TestAProfileFromOneNodeHoldsOnMeasuredMachines(t *testing.T) {
	byFamily := map[string][]boot{}
	for _, row := range referenceRows(t, "measured-memory-by-image.tsv") {
		name, _, _ := strings.Cut(row[0], ".")
		least, _ := strconv.ParseInt(row[3], 10, 64)
		if kind := catalog.Embedded().Type(row[0]); row[1] == "ubuntu" && kind.MemoryMiB >= 4096 {
			byFamily[name] = append(byFamily[name], boot{row[0], int64(kind.VCPUs), least << 10})
		}
	}
	var families [][]boot
	for _, name := range slices.Sorted(maps.Keys(byFamily)) {
		if family := byFamily[name]; len(family) > 1 {
			families = append(families, slices.SortedFunc(slices.Values(family), func(a, b boot) int { return int(a.memoryKiB - b.memoryKiB) }))
		}
	}
	misses := fmt.Sprint(learnFromOne(t, 3*len(families), families))
	if want := "map[high with a crash kernel:2 low on m5:2 low on t3a:6 low on t4g:4]"; misses != want {
		t.Errorf("the manual counts %s", want)
	}
}

package node

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
)

func settings(field, key, text string) declared.Settings {
	return declared.Settings{Values: map[string]declared.Value{key: at(field, text)}}
}

func kubeReserved(key, text string) edit {
	return func(s *scene) { s.Kubelet.KubeReserved = settings("kube", key, text) }
}

func systemReserved(key, text string) edit {
	return func(s *scene) { s.Kubelet.SystemReserved = settings("system", key, text) }
}

func eviction(signal, text string) edit {
	return func(s *scene) { s.Kubelet.EvictionHard = settings("eviction", signal, text) }
}

func asFlag(s *scene) { s.Kubelet.KubeReserved.Replaces = true }

func overhead(percent float64) edit { return func(s *scene) { s.MemoryOverheadPercent = &percent } }

// left describes what is allocatable, which always rests on the config and the hardware together.
func left(a Amount) string { return strings.Replace(described(a)+" !", " +config+hardware !", "", 1) }

// The figures are those of Karpenter's instance type reference, which takes 7.5% for the kernel.
func TestEKSLeavesWhatKarpenterSays(t *testing.T) {
	for name, want := range map[string][3]int64{
		"t3.nano":     {1930, 74, 4},
		"m4.large":    {1930, 7002, 20},
		"m5.large":    {1930, 6903, 29},
		"c5.xlarge":   {3920, 6584, 58},
		"m5.2xlarge":  {7910, 29317, 58},
		"g5.12xlarge": {47810, 173400, 737},
		"p5.48xlarge": {191450, 1938410, 100},
	} {
		n, _ := sceneWith(ofType(name), overhead(7.5)).predict()
		if got := [3]int64{n.CPU.Allocatable.Value, n.Memory.Allocatable.Value, n.MaxPods.Value}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestWhatIsLeftOfTheCPU(t *testing.T) {
	const eks = "1930 (2000m - 70 kube-reserved"
	cpus := func(list string) edit { return func(s *scene) { s.Kubelet.ReservedCPUs = at("cpus", list) } }
	refused := func(what, text, field string) string {
		return fmt.Sprintf("\n%s: %q is not in a form that the kubelet takes\nfield-invalid at %s", what, text, field)
	}
	written := func(s *scene) { s.Allocatable = true }
	unknown := func(s *scene) { s.Kubelet.KubeReserved.Unknown = at("flag", "${MORE}") }
	eachPrediction(t, "", func(n *Node) string { return left(n.CPU.Allocatable) }, map[string]prediction{
		"EKS":                    {nil, eks + ")"},
		"OpenShift":              {all(onImage(image.RHCOS)), "1500 (2000m - 500 system-reserved)"},
		"a file merges":          {all(kubeReserved("memory", "1Gi")), eks + ")"},
		"a flag replaces":        {all(kubeReserved("memory", "1Gi"), asFlag), "2000 (2000m)"},
		"both":                   {all(kubeReserved("cpu", "1m"), systemReserved("cpu", "0.5")), "1499 (2000m - 1 kube-reserved - 500 system-reserved; system)"},
		"no CPU is evicted":      {all(eviction("", "1")), eks + ")"},
		"more than there is":     {all(kubeReserved("cpu", "3")), "0 (2000m - 3000 kube-reserved; kube)"},
		"no quantity":            {all(kubeReserved("cpu", "x"), asFlag), eks + "; kube)" + refused("a reservation", "x", "kube")},
		"a share":                {all(kubeReserved("cpu", "10%")), eks + "; kube)" + refused("a reservation", "10%", "kube")},
		"a variable":             {all(kubeReserved("cpu", "${CPU}")), eks + "; kube)"},
		"that would be written":  {all(kubeReserved("cpu", "${CPU}"), written), eks + "; kube)\na reservation: \"${CPU}\" is not filled in\nplaceholder at kube"},
		"that may be any key":    {all(unknown, asFlag), eks + ")"},
		"reserved CPUs":          {all(cpus("1"), kubeReserved("cpu", "1m")), "1000 (2 - 1 reserved CPUs; cpus)"},
		"more CPUs than exist":   {all(cpus("0,9997-9999")), "0 (2 - 4 reserved CPUs; cpus)"},
		"a range too long":       {all(cpus("0-10000")), eks + ")" + refused("the reserved CPUs", "0-10000", "cpus")},
		"a range that runs back": {all(cpus("1-0")), eks + ")" + refused("the reserved CPUs", "1-0", "cpus")},
	})
}

func TestAFaultThatEveryTypeMeetsIsOneGap(t *testing.T) {
	n, findings := sceneWith(ofType("m5.large", "c5.large"), kubeReserved("cpu", "x")).predict()
	if got := remarks(n, nil, "a reservation"); strings.Count(got, "a reservation") != 1 {
		t.Errorf("got %s", got)
	}
	if got := findings[0].Message; got != `a reservation is left out: "x" is not in a form that the kubelet takes` {
		t.Errorf("got %s", got)
	}
}

// With no share for the kernel, and 10,000 MiB where shares are taken, each figure can be worked out by eye.
func TestWhatIsLeftOfMemory(t *testing.T) {
	const signal = "memory.available"
	plain := func(edits ...edit) []edit {
		return append(all(ofType("z1.large"), onImage(image.Ubuntu), overhead(0)), edits...)
	}
	refused := func(text string) string {
		return fmt.Sprintf("9900 (10000Mi - 100 eviction; eviction)\na reservation: %q is not in a form that the kubelet takes\nfield-invalid at eviction", text)
	}
	eachPrediction(t, "a reservation", func(n *Node) string { return left(n.Memory.Allocatable) }, map[string]prediction{
		"nodeadm ignores max-pods": {all(overhead(0), maxPodsFlag("110")), "7518 (8192Mi - 574 kube-reserved - 100 eviction)"},
		"Bottlerocket does not":    {all(overhead(0), maxPodsFlag("50"), onImage(image.Bottlerocket)), "7287 (8192Mi - 805 kube-reserved - 100 eviction)"},
		"110 pods, if not known":   {all(overhead(0), ofType("z1.large")), "8435 (10000Mi - 1465 kube-reserved - 100 eviction)"},
		"OpenShift":                {plain(onImage(image.RHCOS)), "8876 (10000Mi - 1024 system-reserved - 100 eviction)"},
		"the kernel's, rounded up": {plain(overhead(0.001)), "9899 (10000Mi - 1 kernel - 100 eviction)"},
		"a whole MiB":              {plain(kubeReserved("memory", "1048576")), "9899 (10000Mi - 1 kube-reserved - 100 eviction; kube)"},
		"a byte more":              {plain(systemReserved("memory", "1048577")), "9898 (10000Mi - 2 system-reserved - 100 eviction; system)"},
		"a share of what is seen":  {plain(overhead(10), eviction(signal, "10%")), "8100 (10000Mi - 1000 kernel - 900 eviction; eviction)"},
		"rounded up":               {plain(eviction(signal, "0.001%")), "9999 (10000Mi - 1 eviction; eviction)"},
		"nearly all":               {plain(eviction(signal, "99.5%")), "50 (10000Mi - 9950 eviction; eviction)"},
		"0%":                       {plain(eviction(signal, "0%")), "10000 (10000Mi; eviction)"},
		"100% is off":              {plain(eviction(signal, "100%")), "10000 (10000Mi; eviction)"},
		"over 100%":                {plain(eviction(signal, "100.5%")), refused("100.5%")},
		"under 0%":                 {plain(eviction(signal, "-0.5%")), refused("-0.5%")},
		"no number":                {plain(eviction(signal, "x%")), refused("x%")},
	})
}

func TestWhatIsLeftOfTheDisk(t *testing.T) {
	small := func(s *scene) { s.Machine.RootVolumeGiB.Text = "1" }
	disk := func(n *Node) string {
		return fmt.Sprintf("%d+%d, %s", n.Disk.Visible, n.Disk.MayExceed, left(n.Disk.Allocatable))
	}
	eachPrediction(t, "the disk", disk, map[string]prediction{
		"EKS":       {nil, "20403+77, 17338 (20480Mi - 77 file system - 1024 kube-reserved - 2041 eviction)"},
		"OpenShift": {all(onImage(image.RHCOS)), "19456+1024, 16486 (20480Mi - 1024 file system - 1024 system-reserved - 1946 eviction)"},
		"settings": {
			all(kubeReserved("ephemeral-storage", "2Gi"), eviction("nodefs.available", "1Gi")),
			"20403+77, 17331 (20480Mi - 77 file system - 2048 kube-reserved - 1024 eviction; eviction)",
		},
		"a new file system": {
			all(otherVolumes("/dev/sdb"), mounted("/dev/sdb")), // 3.1% and 200 MiB of 50 GiB
			"49412+1788, 43446 (51200Mi - 1788 file system - 1024 kube-reserved - 4942 eviction)",
		},
		"too small for the image": {all(small, onImage(image.Flatcar)), "0+2491, 0 (1024Mi - 2491 file system)"},
	})
}

// Real m5.large nodes have reported from 7,633 to 7,820 MiB.
func TestMemoryHasABandThatHoldsMeasuredNodes(t *testing.T) {
	memoryOf := func(edits ...edit) Resource {
		n, _ := sceneWith(edits...).predict()
		return n.Memory
	}
	line := memoryOf()
	least, most := line.Visible, line.Visible+line.MayExceed
	if least > 7633 || least < 7600 || most < 7820 || most > 7850 || line.MayLack != 0 || line.Model != "measurements of the family m5" {
		t.Fatalf("got %+v", line)
	}
	if line.Allocatable.Value != least-574-100 {
		t.Errorf("allocatable is %s", described(line.Allocatable))
	}
	const option = "the option memoryOverheadPercent"
	for percent, want := range map[float64]Resource{
		0:  {Visible: 8192, MayLack: 8192 - least},
		25: {Visible: 6144, MayExceed: most - 6144},
	} {
		got := memoryOf(overhead(percent))
		if got.Visible != want.Visible || got.MayLack != want.MayLack || got.MayExceed != want.MayExceed || got.Model != option {
			t.Errorf("with %v%%: got %+v", percent, got)
		}
	}
	if pool := memoryOf(ofType("r5.large", "m5.large", "m5.xlarge")); pool.Visible != least || pool.Model != line.Model {
		t.Errorf("a pool goes by %+v", pool)
	}
	unmeasured := memoryOf(ofType("z1.large"))
	if unmeasured.MayLack != 100 || unmeasured.Model != "a cautious fallback, since nobody has measured the family of z1.large" {
		t.Errorf("got %+v", unmeasured)
	}
	if accelerated := memoryOf(ofType("z1.xlarge")); accelerated.Visible >= unmeasured.Visible {
		t.Errorf("an accelerator's driver costs nothing: %+v", accelerated)
	}
}

func TestQuantitiesThatANodeCouldHave(t *testing.T) {
	digits := func(count int) string { return strings.Repeat("0", count-1) + "1" }
	for text, want := range map[string]int64{
		"0": 0, "1Ki": 1024, "1e3": 1000, "1e003": 1000, "4Pi": 1 << 52, digits(40): 1,
		"": -1, "-1": -1, "1GB": -1, "1e0003": -1, "1E0003": -1, "4503599627370497": -1, digits(41): -1,
	} {
		if got, ok := ParseQuantity(text); ok != (want >= 0) || got.Value() != max(want, 0) {
			t.Errorf("%q: got %d, %v", text, got.Value(), ok)
		}
	}
}

func TestAmountsAreWrittenInTheirLargestWholeUnit(t *testing.T) {
	got := []string{Whole(110), Millicores(48000), Millicores(1930), Mebibytes(16384), DiskSize(102400), DiskSize(17338)}
	if want := "110 48 1930m 16384Mi 100Gi 17338Mi"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

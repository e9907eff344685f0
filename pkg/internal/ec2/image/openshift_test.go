package image

import (
	"slices"
	"testing"
)

// The figures are what each release's kubelet-auto-sizing script printed, at the head of its branch in machine-config-operator.
func TestAutomaticSizingGivesWhatOpenShiftsScriptDoes(t *testing.T) {
	gibibytes := []int64{1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 30, 31, 32, 61, 124, 128, 129, 130, 249, 747, 1500}
	older := []int64{0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 9, 9, 9, 9, 12, 22, 37}
	newer := []int64{1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 4, 8, 8, 8, 8, 10, 20, 35}
	vcpus := []int64{1, 2, 3, 4, 8, 16, 36, 37, 48, 64, 96, 192}
	steep := []int64{500, 500, 500, 500, 500, 500, 500, 500, 620, 820, 1200, 2350}
	for release, want := range map[string]struct{ memory, cpu []int64 }{
		"4.15.9":     {older, []int64{60, 70, 75, 80, 90, 110, 160, 163, 190, 230, 310, 550}},
		"4.16":       {older, []int64{500, 500, 500, 500, 500, 500, 500, 500, 500, 500, 500, 550}},
		"4.17.40":    {older, steep},
		"4.21.0":     {older, steep},
		"4.21.9":     {newer, steep},
		"5.0.0-rc.1": {newer, steep},
		"${RELEASE}": {older, steep},
	} {
		reserved := RHCOS.AutoSized(release, "").SystemReserved
		var memory, cpu []int64
		for _, gib := range gibibytes {
			memory = append(memory, reserved.Memory(0, gib*1024+1023)/1024)
		}
		for _, n := range vcpus {
			cpu = append(cpu, reserved.CPU(n))
		}
		if !slices.Equal(memory, want.memory) || !slices.Equal(cpu, want.cpu) || reserved.DiskMiB != 1024 {
			t.Errorf("%s: got %v GiB and %v millicores, want %v", release, memory, cpu, want)
		}
	}
}

package seeded

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	repositories = flag.Int("repositories", 0, "how many seeded repositories to judge")
	only         = flag.Int("repository", 0, "the one seed to judge")
	dump         = flag.String("dump", "", "a folder in which to keep each seeded repository, before and after -w")
)

const (
	dozen = 12
	// enoughForAll seeds meet the shapes that lie within other rare ones.
	enoughForAll = 100
)

// What became of a root.
const (
	inPlace = "with no patch of their own"
	patched = "patched"
	excused = "excused by a finding"
)

// tally sums the trials of a run.
type tally struct {
	sync.Mutex
	shapes, counts map[string]int
}

// Judge tries the repositories of the first seeds, unless a flag chooses others.
func Judge(t *testing.T, hosts Hosts, seeds int) {
	first := 1
	switch {
	case *only != 0:
		first, seeds = *only, 1
	case *repositories != 0:
		seeds = *repositories
	}
	sum := &tally{shapes: map[string]int{}, counts: map[string]int{}}
	t.Cleanup(func() { sum.report(t, hosts, seeds) })
	for seed := first; seed < first+seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			top := filepath.Join(t.TempDir(), "repository")
			c := &trial{T: t, Hosts: hosts, generator: generate(seed), top: top, counts: map[string]int{}}
			defer sum.add(c)
			c.run()
		})
	}
}

func (sum *tally) add(c *trial) {
	if c.Failed() {
		c.Log(strings.Join(c.omissions, "\n"))
		c.Logf("to see this repository, add: -repository %d -dump /ABSOLUTE/FOLDER", c.seed)
	}
	sum.Lock()
	defer sum.Unlock()
	for shape, count := range c.shapes {
		sum.shapes[shape] += count
	}
	for outcome, count := range c.counts {
		sum.counts[outcome] += count
	}
}

// report fails a run that shows too little to be trusted.
func (sum *tally) report(t *testing.T, hosts Hosts, seeds int) {
	for _, outcome := range slices.Sorted(maps.Keys(sum.counts)) {
		t.Logf("%5d %s", sum.counts[outcome], outcome)
	}
	if seeds < dozen || t.Failed() || len(sum.shapes) == 0 { // -run may select no seed
		return
	}
	t.Logf("%5d shapes, the rarest met %d times", len(sum.shapes), slices.Min(slices.Collect(maps.Values(sum.shapes))))
	for shape, count := range sum.shapes {
		if count == 0 && seeds >= enoughForAll {
			t.Errorf("no repository has %s", shape)
		}
	}
	for _, d := range []deployer{kustomization, flux, helmRelease} {
		if sum.counts[string(d)+" "+patched] == 0 && (d != helmRelease || hosts.Helm != "") {
			t.Errorf("no %s was patched", d)
		}
	}
	judged := sum.counts["roots "+inPlace] + sum.counts["roots "+patched]
	if 3*sum.counts["roots "+excused] > judged {
		t.Error("over a quarter of the roots are excused")
	}
}

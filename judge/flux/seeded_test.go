package flux

import (
	"flag"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

var (
	onlySeed  = flag.Int("seed", -1, "judge this seed alone")
	seedCount = flag.Int("seeds", 120, "how many seeds to judge, of each kind")
	keep      = flag.String("keep", "", "with -seed: a folder in which to keep the repository, before and after it is annotated")
)

var generators = []struct {
	kind string
	draw func(*generator)
}{
	{"Kustomization", (*generator).kustomizationSeed},
	{"HelmRelease", (*generator).releaseSeed},
}

func TestSeededRepositoriesDeployTheRightFigures(t *testing.T) {
	harness.NeedHelm4(t)
	judged := harness.BuildProduct(t)
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // each of Flux's builds parses the schema of Kubernetes anew
	stderr := os.Stderr
	os.Stderr = nil // kustomize warns there of each older patch
	defer func() { os.Stderr = stderr }()
	coverage := newCoverage(readList(t))
	for _, g := range generators {
		var verdicts harness.Tally[verdict]
		t.Run(g.kind, func(t *testing.T) {
			for _, seed := range seeds() {
				t.Run(strconv.Itoa(seed), func(t *testing.T) {
					t.Parallel()
					trial := newTrial(t, judged, generate(seed, g.draw))
					keepCopy(t, trial.checkout, g.kind, "before")
					defer keepCopy(t, trial.checkout, g.kind, "after")
					coverage.record(trial)
					verdicts.Add(trial.verdict())
					trial.judge()
				})
			}
		})
		t.Logf("%s: %d seeds:\n%s", g.kind, len(seeds()), &verdicts)
	}
	if *onlySeed < 0 {
		coverage.report(t)
	}
}

func seeds() (all []int) {
	if *onlySeed >= 0 {
		return []int{*onlySeed}
	}
	for seed := range *seedCount {
		all = append(all, seed)
	}
	return all
}

func keepCopy(t *testing.T, checkout string, names ...string) {
	if *keep != "" && *onlySeed >= 0 {
		harness.Must(t, os.CopyFS(filepath.Join(*keep, filepath.Join(names...)), os.DirFS(checkout)))
	}
}

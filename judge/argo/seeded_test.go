package argo

import (
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

var (
	onlySeeds = flag.String("seed", "", "judge these seeds alone, with commas between them")
	seedCount = flag.Int("seeds", 90, "how many seeds to judge")
	keep      = flag.String("keep", "", "a folder in which to keep each repository, at each step")
)

func TestSeededRepositoriesDeployTheRightFigures(t *testing.T) {
	argo, judged := startArgoCD(t), harness.BuildProduct(t)
	var counts, offered, drawn harness.Tally[string]
	t.Run("seed", func(t *testing.T) {
		for _, seed := range seeds() {
			t.Run(seed, func(t *testing.T) {
				t.Parallel()
				number, err := strconv.Atoi(seed)
				harness.Must(t, err)
				checkout := argo.host.newCheckout(t, seed)
				g := generate(number, checkout.url)
				defer func() {
					features := distinct(g.features)
					if t.Failed() || *onlySeeds != "" {
						t.Log("drawn: ", strings.Join(features, "; "))
					}
					counts.Add("seeds")
					drawn.Add(features...)
					offered.Add(g.offered...)
				}()
				(&trial{T: t, generator: g, argo: argo, product: judged, checkout: checkout, counts: &counts}).judge()
			})
		}
	})
	t.Logf("\n%s", &counts)
	if *onlySeeds != "" {
		return
	}
	t.Log(len(offered.Keys()), "features")
	for _, feature := range offered.Keys() {
		if drawn.Of(feature) < 3 {
			t.Errorf("%q is drawn in only %d seeds", feature, drawn.Of(feature))
		}
	}
}

func seeds() (all []string) {
	if *onlySeeds != "" {
		return strings.Split(*onlySeeds, ",")
	}
	for seed := range *seedCount {
		all = append(all, strconv.Itoa(seed))
	}
	return all
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

package main

import (
	"math"
	"slices"
)

// line is a row of the table. kernel.Line says what each column is.
type line struct{ FixedMiB, PerMillion, LeastMiB, MostMiB, Spread int64 }

func (l line) loss(nominal int64) float64 {
	return float64(l.FixedMiB) + float64(nominal*l.PerMillion)/1e6
}

// steepest bounds the slopes that are tried, in millionths. No family loses 10% of each further MiB.
const steepest, slopeStep = 100_000, 10

// fit gives the line above every worst boot that leaves the least share of memory unpromised.
func fit(all []measurement) line {
	var best line
	leastWaste := math.Inf(1)
	for slope := int64(0); slope <= steepest; slope += slopeStep {
		tried := above(all, slope)
		waste := 0.0
		for _, m := range all {
			waste += tried.loss(m.nominal) / float64(m.nominal)
		}
		if waste < leastWaste-1e-12 {
			best = tried
			leastWaste = waste
		} else if waste > leastWaste*1.01 { // it is convex, but for rounding
			break
		}
	}
	return best
}

// spread gives the surplus, in millionths, within which a share of the best boots lie.
func spread(l line, all []measurement, share float64) int64 {
	var surpluses []float64
	for _, m := range all {
		surpluses = append(surpluses, (l.loss(m.nominal)-float64(m.nominal-m.most))*1e6/float64(m.nominal))
	}
	slices.Sort(surpluses)
	return int64(math.Ceil(surpluses[int(share*float64(len(all)-1))]))
}

// above gives the lowest line of one slope that no loss exceeds.
func above(all []measurement, slope int64) line {
	l := line{PerMillion: slope, LeastMiB: math.MaxInt64}
	for _, m := range all {
		l.FixedMiB = max(l.FixedMiB, m.nominal-m.least-m.nominal*slope/1_000_000)
		l.LeastMiB = min(l.LeastMiB, m.nominal)
		l.MostMiB = max(l.MostMiB, m.nominal)
	}
	return l
}

package helm

import (
	"encoding/json"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
)

func (r *release) probesOfCluster(release chart.Release, needs chart.Needs) []chart.Probe {
	probes := release.Probes(needs)
	isRebuilt := r.chartSpec.Get("reconcileStrategy").Text() == "Revision" || r.valuesFiles() != nil
	if needs.ChartVersion && isRebuilt {
		release.Chart = release.Chart.Rebuilt()
		probes = append(probes, chart.Probe{Release: release, Cause: "its version, which Flux changes, for their names", OnlyNames: true})
	}
	return probes
}

func (r *release) probesOfValues(release chart.Release, given values) (probes []chart.Probe) {
	if r.unknown == nil {
		return nil
	}
	for _, standIn := range []any{nil, false} {
		other := release
		other.Values, _ = json.Marshal(replacing(given, func(string) any { return standIn }))
		probes = append(probes, chart.Probe{Release: other, Cause: "a value that is not known; give it with --var"})
	}
	return probes
}

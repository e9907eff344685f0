package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The first Helm waits until a second has started, so the run ends only if they overlap.
const countingHelm = `#!/bin/sh
echo run >>"$RUNS"
tries=0
while [ "$(wc -l <"$RUNS")" -lt 2 ]; do
	tries=$((tries + 1))
	[ "$tries" -lt 600 ] || { echo "Error: no other Helm has started" >&2; exit 1; }
	sleep 0.1
done
`

func TestHelmRunsInParallelAndOnceForEachChartAndValues(t *testing.T) {
	dir, bin := t.TempDir(), t.TempDir()
	write(t, filepath.Join(bin, "helm"), countingHelm)
	must(t, os.CopyFS(filepath.Join(dir, "chart"), os.DirFS(inRepository("testdata", "pools-chart"))))
	write(t, filepath.Join(dir, "set.yaml"), `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters}
spec:
  generators:
  - list:
      elements: [{name: a, type: m5.large}, {name: b, type: c5.large}, {name: c, type: m5.large}, {name: d, type: c5.large}]
  template:
    metadata: {name: '{{name}}'}
    spec:
      destination: {name: '{{name}}', namespace: fleet}
      source:
        repoURL: https://git.example.com/fleet
        path: chart
        helm: {releaseName: pools, parameters: [{name: pools.w.type, value: '{{type}}'}]}
`)
	runs := filepath.Join(bin, "runs")
	env := []string{"env", "GOMAXPROCS=2", "RUNS=" + runs, "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
	succeed(t, dir, "", append(env, "capa-annotator", "check", "--stale", "--enable-helm", "--repository-urls=https://git.example.com/fleet", ".")...)
	if count := strings.Count(read(t, runs), "run"); count != 2 {
		t.Errorf("Helm ran %d times for two sets of values", count)
	}
}

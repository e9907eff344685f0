//go:build integration

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func writeChart(t *testing.T, folder string) {
	write(t, folder+"/Chart.yaml", "apiVersion: v2\nname: pool\nversion: 1.0.0\n")
	write(t, folder+"/values.yaml", "type: m5.large\n")
	write(t, folder+"/templates/all.yaml", fmt.Sprintf(rootsTemplate, `"{{ .Values.type }}"`)+rootsGroup+rootsClass)
}

func TestIntegrationHelmChartsInAKustomization(t *testing.T) {
	withHelm(t, "helm", "v4.")
	withKustomize(t)
	for _, values := range []string{"", "valuesInline: {type: g5.xlarge}", "valuesFile: prod.yaml",
		"valuesFile: prod.yaml, valuesInline: {type: g5.xlarge}, valuesMerge: merge", "additionalValuesFiles: [prod.yaml], valuesInline: {type: g5.xlarge}"} {
		dir := t.TempDir()
		writeChart(t, dir+"/charts/pool")
		write(t, dir+"/prod.yaml", "type: m7g.4xlarge\n")
		write(t, dir+"/kustomization.yaml", "helmCharts: [{name: pool, releaseName: r, "+values+"}]\n")
		if o := execute(t, dir, "", "capa-annotator", "check", "."); !strings.Contains(o.stdout, "warning: the chart charts/pool is not rendered") {
			t.Errorf("without the flag: %+v", o)
		}
		wantAnnotatedBuild(t, dir, func() string { return succeed(t, dir, "", "kustomize", "build", "--enable-helm", ".") }, "--enable-helm")
	}
}

func TestIntegrationAHelmRelease(t *testing.T) {
	withHelm(t, "helm", "v4.")
	withKustomize(t)
	for _, settings := range []string{"", "  values: {type: g5.xlarge}\n", "  postRenderers:\n  - kustomize: {patches: [" + typePatch("c7g.large") + "]}\n"} {
		dir := t.TempDir()
		writeChart(t, dir+"/charts/pool")
		write(t, dir+"/release.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: r}\nspec:\n"+
			"  chart: {spec: {chart: ./charts/pool, sourceRef: {kind: GitRepository, name: flux-system}}}\n"+settings)
		wantAnnotatedBuild(t, dir, func() string { return renderRelease(t, dir) }, "--enable-helm")
	}
}

// renderRelease does what the helm-controller does: Helm, and then kustomize once for each post-renderer.
func renderRelease(t *testing.T, dir string) string {
	spec := documents[struct {
		Spec struct {
			Values        map[string]any
			PostRenderers []struct{ Kustomize map[string]any } `yaml:"postRenderers"`
		}
	}](t, read(t, dir, "release.yaml"))[0].Spec
	values, _ := json.Marshal(spec.Values)
	stream := succeed(t, dir, string(values), "helm", "template", "r", "charts/pool", "--values=-")
	kustomizations := []map[string]any{{}}
	for _, renderer := range spec.PostRenderers {
		kustomizations = append(kustomizations, renderer.Kustomize)
	}
	for _, kustomization := range kustomizations {
		kustomization["resources"] = []string{"all.yaml"}
		text, _ := json.Marshal(kustomization)
		work := t.TempDir()
		write(t, work+"/kustomization.yaml", string(text))
		write(t, work+"/all.yaml", stream)
		stream = succeed(t, work, "", "kustomize", "build")
	}
	return stream
}

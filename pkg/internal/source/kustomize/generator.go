package kustomize

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
)

// job has kustomize's own generator render the entry. It gets only copies, and no repository, so it can fetch nothing.
func (e *chartEntry) job(namespace string) chart.Job {
	guarded := e.HelmChart
	guarded.Repo, guarded.Version = "", ""
	guarded.Debug = false // it prints the values
	if e.inherits {
		guarded.Namespace = cmp.Or(guarded.Namespace, namespace)
	}
	settings, _ := json.Marshal(guarded) // it was decoded from JSON
	inline, _ := json.Marshal(guarded.ValuesInline)
	job := chart.Job{Chart: e.chart, Settings: string(settings), Secrets: inline}
	for _, file := range e.valuesFiles {
		job.Values = append(job.Values, file.Text)
	}
	job.Run = func(scratch chart.Scratch) ([]byte, error) { return generate(guarded, scratch) }
	return job
}

func generate(entry types.HelmChart, scratch chart.Scratch) ([]byte, error) {
	entry.Name = scratch.Chart
	entry.AdditionalValuesFiles = scratch.Values
	if entry.ValuesFile != "" {
		entry.ValuesFile, entry.AdditionalValuesFiles = scratch.Values[0], scratch.Values[1:]
	}
	text, _ := json.Marshal(types.Kustomization{HelmGlobals: &types.HelmGlobals{ChartHome: "."}, HelmCharts: []types.HelmChart{entry}})
	if err := os.WriteFile(filepath.Join(scratch.Folder, konfig.DefaultKustomizationFileName()), text, 0o600); err != nil {
		return nil, err
	}
	options := krusty.MakeDefaultOptions()
	options.PluginConfig.HelmConfig = types.HelmConfig{Enabled: true, Command: "helm"}
	built, err := run(options, false, filesys.MakeFsOnDisk(), scratch.Folder)
	if err != nil {
		return nil, err
	}
	return withComments(built)
}

// withComments keeps those in which Helm names each resource's template.
func withComments(built resmap.ResMap) (stream []byte, err error) {
	for _, resource := range built.Resources() {
		text, err := resource.RNode.String()
		if err != nil {
			return nil, err
		}
		stream = append(stream, "---\n"+text...)
	}
	return stream, nil
}

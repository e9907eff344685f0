package controllers

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/fluxcd/pkg/chartutil"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"sigs.k8s.io/yaml"
)

// buildChart imitates source-controller's localChartBuilder.
func buildChart(artifact string, chart betaChart) (fileSet, error) {
	path := within(artifact, chart.Spec.Chart)
	files, packaged, err := loadChart(path)
	if err != nil {
		return nil, err
	}
	if len(chart.GetValuesFiles()) > 0 {
		if files["values.yaml"] == nil {
			return nil, errors.New("the chart has no values.yaml to replace")
		}
		files["values.yaml"], err = mergeValuesFiles(artifact, chart)
		if err != nil {
			return nil, err
		}
	}
	if packaged {
		return files, nil
	}
	return files, files.addDependencies(artifact, chart.Spec.Chart)
}

func mergeValuesFiles(artifact string, chart betaChart) ([]byte, error) {
	merged := map[string]any{}
	for _, path := range chart.GetValuesFiles() {
		data, err := os.ReadFile(within(artifact, path))
		if errors.Is(err, fs.ErrNotExist) && chart.Spec.IgnoreMissingValuesFiles {
			continue
		}
		if err != nil {
			return nil, err
		}
		var values map[string]any
		if err := yaml.Unmarshal(data, &values); err != nil {
			return nil, err
		}
		merged = chartutil.MergeMaps(merged, values)
	}
	return yaml.Marshal(merged)
}

func loadChart(path string) (files fileSet, packaged bool, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, false, err
	}
	if info.IsDir() {
		files, err = loadFolder(os.DirFS(path))
		return files, false, err
	}
	files, err = loadArchive(path)
	return files, true, err
}

func loadArchive(path string) (fileSet, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	entries, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	files := fileSet{}
	for _, entry := range entries {
		files[entry.Name] = entry.Data
	}
	return files, err
}

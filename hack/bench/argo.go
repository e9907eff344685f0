//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"strings"
)

const (
	argoConfig = `apiVersion: capa-annotator.io/v1
kind: CapacityAnnotator
metadata: {name: capacity}
spec:
  repositoryURLs: [https://git.example.com/fleet]
`
	argoSet = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: https://git.example.com/fleet
      revision: HEAD
      files: [{path: clusters/*.yaml}]
  template:
    metadata: {name: '{{ .name }}'}
    spec:
      destination: {name: in-cluster, namespace: '{{ .name }}'}
      source:
        repoURL: https://git.example.com/fleet
        path: base
%s`
	argoApplication = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd}
spec:
      destination: {name: in-cluster, namespace: argocd}
      source:
        repoURL: https://git.example.com/fleet
        path: %s
%s`
	argoPatch = `        kustomize:
          namespace: '%s'
          patches:
          - target: {kind: AWSMachineTemplate}
            patch: '[{"op": "replace", "path": "/spec/template/spec/instanceType", "value": "%s"}]'
`
	argoValues = `        helm:
          valueFiles: ['/clusters/{{ .path.filename }}']
`
	// Each group of the chart takes its annotations from the key of its own name.
	valuesPath = `  annotations:
    capa-annotator.io/values-path: capacity.%[1]s
    {{- with get (default dict .Values.capacity) "%[1]s" }}{{ toYaml . | nindent 4 }}{{ end }}
`
)

var argoTypes = []string{"m5.xlarge", "m5.2xlarge", "c5.xlarge", "r5.large", "r5.xlarge"}

// clusterFiles has a base of one cluster, and a file with a name and a type for each copy.
func clusterFiles(count int) files {
	all := files{".capa-annotator.yaml": argoConfig, "base/all.yaml": oneCluster(), "base/kustomization.yaml": "resources: [all.yaml]\n"}
	for i := range count {
		all[fmt.Sprintf("clusters/c%d.yaml", i)] = fmt.Sprintf("name: c%d\ntype: %s\n", i, argoTypes[i%len(argoTypes)])
	}
	return all
}

func appOfApps(count int) files {
	all := clusterFiles(0)
	all["root.yaml"] = fmt.Sprintf(argoApplication, "root", "apps", "")
	for i := range count {
		name := fmt.Sprint("c", i)
		all["apps/"+name+".yaml"] = fmt.Sprintf(argoApplication, name, "base", fmt.Sprintf(argoPatch, name, argoTypes[i%len(argoTypes)]))
	}
	return all
}

func setOfPatches(count int) files {
	all := clusterFiles(count)
	all["set.yaml"] = fmt.Sprintf(argoSet, fmt.Sprintf(argoPatch, "{{ .name }}", "{{ .type }}"))
	return all
}

func setOfValues(count int) files {
	all := clusterFiles(count)
	delete(all, "base/all.yaml")
	delete(all, "base/kustomization.yaml")
	all["set.yaml"] = fmt.Sprintf(argoSet, argoValues)
	all["base/Chart.yaml"] = "apiVersion: v2\nname: cluster\nversion: 1.0.0\n"
	parts := strings.Split(strings.NewReplacer("NAME", "demo", "TYPE1", "{{ .Values.type }}", "TYPE2", "c5.large", "{{ ds.", `{{ "{{" }} ds.`).Replace(cluster), "  annotations:\n")
	for i, part := range parts[1:] {
		parts[0] += fmt.Sprintf(valuesPath, fmt.Sprint("g", i)) + part
	}
	all["base/templates/all.yaml"] = parts[0]
	return all
}

// annotated gives the trial of check --stale on a repository that -w has run on.
func (b *bench) annotated(name string, all files) (trial, error) {
	folder, err := b.writeRepository(strings.ReplaceAll(name, " ", "-"), all)
	if err != nil {
		return trial{}, err
	}
	flags := []string{"--enable-helm", "--config", folder + "/.capa-annotator.yaml", folder}
	annotate := exec.Command(b.built(name, "capa-annotator").command[0], append([]string{"annotate", "-w"}, flags...)...)
	if output, err := annotate.CombinedOutput(); err != nil {
		return trial{}, fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return b.checking(name, append([]string{"--stale"}, flags...)...), nil
}

func (b *bench) compareArgo() error {
	for _, shape := range []struct {
		name string
		of   func(int) files
		few  int
	}{{"an app of apps", appOfApps, 50}, {"a set with patches", setOfPatches, 50}, {"a set with a chart", setOfValues, 10}} {
		var trials []trial
		for _, count := range []int{10 * shape.few, shape.few} {
			t, err := b.annotated(fmt.Sprint(count, " in ", shape.name), shape.of(count))
			if err != nil {
				return err
			}
			trials = append(trials, t)
		}
		costs, err := table("Applications in "+shape.name, trials, 3)
		if err != nil {
			return err
		}
		b.judge("ten times the Applications in "+shape.name+": CPU time", float64(costs[0].cpu)/float64(costs[1].cpu), 12)
	}
	return nil
}

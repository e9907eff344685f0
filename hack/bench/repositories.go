//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// files is a repository: the text at each path.
type files map[string]string

// writeRepository gives the folder.
func (b *bench) writeRepository(name string, all files) (string, error) {
	folder := filepath.Join(b.folder, name)
	err := os.RemoveAll(folder)
	for file, text := range all {
		at := filepath.Join(folder, file)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(at), 0o750), os.WriteFile(at, []byte(text), 0o600))
	}
	return folder, err
}

func (b *bench) checking(name string, arguments ...string) trial {
	check := b.built(name, "capa-annotator")
	check.command = append(append(check.command, "check"), arguments...)
	return trial{program: check, input: os.DevNull, repeats: 1}
}

func oneCluster() string {
	return strings.NewReplacer("NAME", "demo", "TYPE1", "m5.large", "TYPE2", "c5.large").Replace(cluster)
}

const fluxKustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: %s
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  path: ./%s
`

// fluxChain has objects that each deploy the folder at a step below their own, and so all that lies there.
// With no step they form a ring. It also counts the resources that Flux would build.
func fluxChain(objects int, step string) (all files, built int) {
	all = files{"pools/all.yaml": oneCluster()}
	folder := "sync"
	for i := range objects {
		name := fmt.Sprint("k", i)
		all[path.Join(folder, name+".yaml")] = fmt.Sprintf(fluxKustomization, name, path.Join(folder, step))
		folder = path.Join(folder, step)
		if step == "" {
			built += objects + 1
		} else {
			built += objects - i
		}
	}
	all[path.Join(folder, "pools.yaml")] = fmt.Sprintf(fluxKustomization, "pools", "pools")
	return all, built
}

func (b *bench) compareFluxChain(shape, step string) error {
	few, builtOfFew := fluxChain(20, step)
	many, builtOfMany := fluxChain(64, step)
	fewFolder, errFew := b.writeRepository(shape+"-few", few)
	manyFolder, errMany := b.writeRepository(shape+"-many", many)
	if err := errors.Join(errFew, errMany); err != nil {
		return err
	}
	costs, err := table("Flux objects in a "+shape, []trial{b.checking("64", manyFolder), b.checking("20", fewFolder)}, 5)
	if err != nil {
		return err
	}
	growth := float64(costs[0].cpu) / float64(costs[1].cpu)
	b.judge("a "+shape+" of Flux objects: growth in CPU time, to that in what Flux builds", growth*float64(builtOfFew)/float64(builtOfMany), 1)
	return nil
}

const application = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
spec:
  template:
    spec:
      containers:
      - name: a
        image: example.com/NAME
---
apiVersion: v1
kind: Service
metadata:
  name: NAME
spec:
  ports:
  - port: 80
`

// applications each have a base and two overlays, beside one cluster.
func applications(count int) files {
	all := files{"pools/all.yaml": oneCluster(), "pools/kustomization.yaml": "resources:\n- all.yaml\n"}
	for i := range count {
		name := fmt.Sprint("a", i)
		all[name+"/base/app.yaml"] = strings.ReplaceAll(application, "NAME", name)
		all[name+"/base/kustomization.yaml"] = "resources:\n- app.yaml\n"
		for _, stage := range []string{"dev", "prod"} {
			const overlay = "resources:\n- ../base\nnamespace: %s\nreplicas:\n- name: %s\n  count: 2\n"
			all[path.Join(name, stage, "kustomization.yaml")] = fmt.Sprintf(overlay, stage, name)
		}
	}
	return all
}

func (b *bench) compareRepositories() error {
	folder, err := b.writeRepository("applications", applications(1000))
	if err != nil {
		return err
	}
	costs, err := table("1,000 applications", []trial{b.checking("check", folder), b.checking("check --no-build", "--no-build", folder)}, 9)
	if err != nil {
		return err
	}
	b.judge("1,000 applications with no group: time to --no-build's", float64(costs[0].time)/float64(costs[1].time), 3)
	return errors.Join(b.compareFluxChain("ring", ""), b.compareFluxChain("nest", "d"))
}

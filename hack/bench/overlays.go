//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const overlay = `resources: [../base]
patches:
- target: {kind: AWSMachineTemplate}
  patch: '[{"op": "replace", "path": "/spec/template/spec/instanceType", "value": "m5.xlarge"}]'
`

// writeOverlays makes a repository that is up to date, and gives the trial that checks it.
func (b *bench) writeOverlays(count int) (trial, error) {
	all := files{"base/kustomization.yaml": "resources: [cluster.yaml]\n", "base/cluster.yaml": oneCluster()}
	for i := range count {
		all[fmt.Sprintf("o%d/kustomization.yaml", i)] = overlay
	}
	folder, err := b.writeRepository(fmt.Sprint("overlays-", count), all)
	check := b.checking(fmt.Sprint("check --stale on ", count), "--stale", folder)
	return check, errors.Join(err, exec.Command(check.command[0], "annotate", "-w", folder).Run())
}

func (b *bench) compareOverlays() error {
	few, errFew := b.writeOverlays(200)
	many, errMany := b.writeOverlays(2000)
	kustomize, errTool := exec.Command("go", "tool", "-n", "kustomize").Output()
	if err := errors.Join(errFew, errMany, errTool); err != nil {
		return err
	}
	inTurn := trial{input: os.DevNull, repeats: 1, program: program{
		name: "kustomize build on each of 200",
		command: []string{
			"sh",
			"-ec",
			`for root in "$2"/o*; do "$1" build "$root"; done`,
			"sh",
			strings.TrimSpace(string(kustomize)),
			few.command[3],
		},
	}}
	costs, err := table("overlays", []trial{few, inTurn, many}, 3)
	if err != nil {
		return err
	}
	b.judge("200 overlays: time to kustomize's", float64(costs[0].time)/float64(costs[1].time), 0.5)
	b.judge("ten times the overlays: time", float64(costs[2].time)/float64(costs[0].time), 11)
	b.judge("ten times the overlays: memory", costs[2].mib/costs[0].mib, 11)
	return nil
}

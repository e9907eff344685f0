//go:build unix

// Command bench measures capa-annotator beside functions that do nothing, in one
// run, and prints the ratios. Its argument is the folder with the built programs.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

const fleetClusters = 1250

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: bench FOLDER [ResourceList|stream|shapes|overlays|repositories|argo]...")
	}
	b := bench{folder: os.Args[1]}
	parts := map[string]func() error{
		"ResourceList": func() error { return b.compare("ResourceList") },
		"stream":       func() error { return b.compare("stream") },
		"shapes":       b.compareShapes,
		"overlays":     b.compareOverlays,
		"repositories": b.compareRepositories,
		"argo":         b.compareArgo,
	}
	names := os.Args[2:]
	if len(names) == 0 {
		names = []string{"ResourceList", "stream", "shapes", "overlays", "repositories", "argo"}
	}
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, name := range names {
		if parts[name] == nil {
			log.Fatalf("there is no part %q", name)
		}
		if err := parts[name](); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Print("\n| Ratio | Measured | Target | |\n|---|---|---|---|\n" + b.verdicts)
	if b.missed {
		os.Exit(1)
	}
}

type bench struct {
	folder   string
	verdicts string
	missed   bool
}

func (b *bench) built(name, binary string) program {
	return program{name: name, command: []string{filepath.Join(b.folder, binary)}}
}

func (b *bench) compare(form string) error {
	pair := []program{b.built("capa-annotator", "capa-annotator"), b.built("kyaml, doing nothing", "noop-kyaml")}
	check := program{name: "capa-annotator check", command: []string{pair[0].command[0], "check"}}
	all := []program{pair[0], pair[1], check, b.built("a bare parse", "parse")}
	if form == "ResourceList" { // the SDK takes no plain stream
		all = append(all, b.built("kpt SDK, doing nothing", "noop-kpt"))
	}
	if yq, err := exec.LookPath("yq"); err == nil {
		all = append(all, program{name: "yq .", command: []string{yq, "."}})
	} else {
		fmt.Println("\nyq is not on PATH, and is left out.")
	}
	inputs := map[int]string{}
	for _, clusters := range []int{1, fleetClusters, 10 * fleetClusters} {
		var err error
		inputs[clusters], err = b.input(form, clusters, pair[0])
		if err != nil {
			return err
		}
	}
	fleet, err := table(form+", the fleet", eachOn(inputs[fleetClusters], all), 7)
	if err != nil {
		return err
	}
	small, err := table(form+", one cluster", eachOn(inputs[1], pair), 301)
	if err != nil {
		return err
	}
	// Ten short runs meet as much of the machine's noise as one long one.
	growth, err := table(form+", capa-annotator", []trial{
		{program: program{name: "ten fleets", command: pair[0].command}, input: inputs[10*fleetClusters], repeats: 1},
		{program: program{name: "one fleet", command: pair[0].command}, input: inputs[fleetClusters], repeats: 10},
	}, 9)
	if err != nil {
		return err
	}
	b.judge(form+", fleet: time to kyaml's", float64(fleet[0].time)/float64(fleet[1].time), 0.33)
	b.judge(form+", fleet: memory to kyaml's", fleet[0].mib/fleet[1].mib, 0.25)
	b.judge(form+", one cluster: time to kyaml's", float64(small[0].time)/float64(small[1].time), 2)
	b.judge(form+", fleet: check's time to annotating's", float64(fleet[2].time)/float64(fleet[0].time), 3)
	b.judge(form+", ten fleets: time to one's", float64(growth[0].time)/float64(growth[1].time), 11)
	b.judge(form+", ten fleets: memory to one's", growth[0].mib/growth[1].mib, 11)
	return nil
}

// input writes a fleet, and checks that the annotator does its job on it.
func (b *bench) input(form string, clusters int, annotator program) (string, error) {
	path := filepath.Join(b.folder, fmt.Sprintf("%s-%d.yaml", form, clusters))
	if err := writeFleet(path, clusters, form == "ResourceList"); err != nil {
		return "", err
	}
	groups, err := countAnnotated(annotator, path)
	if err == nil && groups != clusters*groupsPerCluster {
		err = fmt.Errorf("%s: %d groups were annotated, of %d", path, groups, clusters*groupsPerCluster)
	}
	return path, err
}

func eachOn(input string, programs []program) []trial {
	var trials []trial
	for _, p := range programs {
		trials = append(trials, trial{program: p, input: input, repeats: 1})
	}
	return trials
}

func table(title string, trials []trial, rounds int) ([]cost, error) {
	costs, err := measure(trials, rounds)
	if err != nil {
		return nil, err
	}
	fmt.Printf("\n| %s | Time | Peak memory |\n|---|---|---|\n", title)
	for i, t := range trials {
		fmt.Printf("| %s | %.1f ms | %.0f MiB |\n", t.name, float64(costs[i].time)/float64(time.Millisecond), costs[i].mib)
	}
	return costs, nil
}

func (b *bench) judge(name string, ratio, target float64) {
	verdict := "met"
	if ratio > target {
		verdict = "MISSED"
		b.missed = true
	}
	b.verdicts += fmt.Sprintf("| %s | %.2f | %v | %s |\n", name, ratio, target, verdict)
}

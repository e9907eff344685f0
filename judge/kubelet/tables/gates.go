package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/judge/kubelet"
)

// gateSources are the packages that declare the kubelet's gates, by their modules at a release.
var gateSources = map[string][]string{
	"k8s.io/kubernetes@v1.":              {"pkg/features"},
	"k8s.io/apiserver@v0.":               {"pkg/features"},
	"k8s.io/apiextensions-apiserver@v0.": {"pkg/features"},
	"k8s.io/controller-manager@v0.":      {"pkg/features"},
	"k8s.io/client-go@v0.":               {"features"},
	"k8s.io/component-base@v0.":          {"logs/api/v1", "metrics/features", "zpages/features"},
}

var (
	declaredGate = regexp.MustCompile(`(?m)^\s*(?:const )?[A-Z]\w+(?: +(?:featuregate\.)?Feature)? += (?:featuregate\.Feature\()?"([A-Z]\w+)"`)
	refusedGate  = regexp.MustCompile(`unrecognized feature gate: (\w+)|cannot set feature gate (\w+) to`)
)

// gatesOf gives "on" or "off" for a gate's default, "any" where the help hides that, and "only-on" or "only-off" for a lock.
func gatesOf(path, release string) (map[string]string, error) {
	defaults, err := kubelet.ListedGates(path)
	if err != nil {
		return nil, err
	}
	names, err := declaredGates(release)
	if err != nil {
		return nil, err
	}
	names = slices.AppendSeq(names, maps.Keys(defaults))
	on, err := takenAs(path, names, true)
	if err != nil {
		return nil, err
	}
	off, err := takenAs(path, names, false)
	gates := map[string]string{}
	for _, name := range names {
		isOn, isListed := defaults[name]
		switch {
		case !on[name] && !off[name]:
		case !off[name]:
			gates[name] = "only-on"
		case !on[name]:
			gates[name] = "only-off"
		case !isListed:
			gates[name] = "any"
		case isOn:
			gates[name] = "on"
		default:
			gates[name] = "off"
		}
	}
	return gates, err
}

// declaredGates gives the names that are worth asking a kubelet about.
func declaredGates(release string) (names []string, err error) {
	for module, packages := range gateSources {
		folder, err := download(module + release)
		if err != nil {
			return nil, err
		}
		for _, name := range packages {
			files, _ := filepath.Glob(filepath.Join(folder, name, "*features.go")) // an older release may lack the package
			for _, file := range files {
				source, err := os.ReadFile(file)
				if err != nil {
					return nil, err
				}
				for _, match := range declaredGate.FindAllSubmatch(source, -1) {
					names = append(names, string(match[1]))
				}
			}
		}
	}
	return names, nil
}

// takenAs sets every gate to one value, and drops those that the kubelet names until it has no complaint.
func takenAs(path string, names []string, value bool) (map[string]bool, error) {
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	for {
		var pairs []string
		for name := range taken {
			pairs = append(pairs, fmt.Sprint(name, "=", value))
		}
		// Labels are checked right after gates, so this one ends the run.
		output, err := kubelet.Run(path, nil, "--feature-gates="+strings.Join(pairs, ","), "--node-labels=k8s.io/stop=")
		if err != nil || strings.Contains(output, "k8s.io/stop") {
			return taken, err
		}
		before := len(taken)
		for _, match := range refusedGate.FindAllStringSubmatch(output, -1) {
			delete(taken, match[1]+match[2])
		}
		if len(taken) == before {
			return nil, fmt.Errorf("%s refuses the gates, and names none:\n%s", path, output)
		}
	}
}

package fleettest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// FakeHelm is a main function. It renders a group, named after the chart, whose spec has its arguments.
// A values file's JSON stands in the place of its path, and the chart's defaults and files in that of the chart.
func FakeHelm() {
	if os.Args[1] == "version" {
		fmt.Println("v4.0.0")
		return
	}
	var args []string
	var identity struct{ Name string }
	for _, arg := range os.Args[2:] {
		path := strings.TrimPrefix(arg, "--values=")
		switch text, err := os.ReadFile(filepath.Join(path, "Chart.yaml")); {
		case err == nil:
			_ = yaml.Unmarshal(text, &identity)
			args = append(args, "chart"+jsonIn(filepath.Join(path, "values.yaml")))
			args = append(args, othersIn(path)...)
		case strings.HasSuffix(path, ".yaml"):
			args = append(args, jsonIn(path))
		case arg != "-f":
			args = append(args, arg)
		}
	}
	if slices.Contains(args, "broken") {
		fmt.Fprint(os.Stderr, "Error: no\n\n  luck\n")
		os.Exit(1)
	}
	env := fmt.Sprint(os.Getenv("HELM_NO_PLUGINS"), " ", filepath.Base(os.Getenv("HELM_PLUGINS")), " ", os.Getenv("KUBECONFIG"))
	fmt.Print("---\n# Source: c/templates/w.yaml\napiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\n")
	fmt.Printf("metadata: {name: %s}\nspec: {type: m5.large, args: %q, env: %q}\n", identity.Name, strings.Join(args, " "), env)
}

func jsonIn(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	content, _ := yaml.YAMLToJSON(text)
	return string(content)
}

// othersIn lists a chart's schema and its dependencies.
func othersIn(folder string) (names []string) {
	for _, pattern := range []string{"*.json", "charts/*"} {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern))
		for _, path := range paths {
			names = append(names, "+"+filepath.Base(path))
		}
	}
	return names
}

// Command tables writes what each of some kubelets takes: a row for each flag, feature gate and
// field of its config, and a column for each version. Its arguments are the file, and the kubelets.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/judge/kubelet"
)

// column is what one kubelet takes, by "kind\tname".
type column struct {
	version string
	cells   map[string]string
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: tables FILE KUBELET...")
	}
	var columns []column
	for _, path := range os.Args[2:] {
		c, err := ask(path)
		if err != nil {
			log.Fatal(err)
		}
		columns = append(columns, c)
	}
	if err := os.WriteFile(os.Args[1], []byte(format(columns)), 0o644); err != nil {
		log.Fatal(err)
	}
}

func ask(path string) (column, error) {
	version, err := kubelet.Version(path)
	if err != nil {
		return column{}, err
	}
	release := strings.TrimPrefix(version, "1.") // its libraries are at v0
	flags, err := kubelet.Flags(path)
	if err != nil {
		return column{}, err
	}
	gates, err := gatesOf(path, release)
	if err != nil {
		return column{}, err
	}
	fields, err := fieldsOf(release)
	if err != nil {
		return column{}, err
	}
	c := column{version: version, cells: map[string]string{}}
	for kind, cells := range map[string]map[string]string{"flag": flags, "gate": gates, "field": fields} {
		for name, cell := range cells {
			c.cells[kind+"\t"+name] = cell
		}
	}
	return c, nil
}

func format(columns []column) string {
	header := "kind\tname"
	names := map[string]string{}
	for _, c := range columns {
		header += "\t" + c.version
		maps.Copy(names, c.cells)
	}
	rows := []string{header}
	for _, row := range slices.Sorted(maps.Keys(names)) {
		name := row
		for _, c := range columns {
			row += "\t" + cmp.Or(c.cells[name], "-")
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, "\n") + "\n"
}

// download gives the folder of a module's source.
func download(module string) (string, error) {
	command := exec.Command("go", "mod", "download", "-json", module)
	command.Dir = os.TempDir() // it is no dependency of this module
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", module, err, output)
	}
	var downloaded struct{ Dir string }
	err = json.Unmarshal(output, &downloaded)
	return downloaded.Dir, err
}

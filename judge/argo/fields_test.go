package argo

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

const listPath = "../../pkg/internal/source/argo/fields.tsv"

// field is a place in a spec, a source or a generator. A list adds no step to its path.
type field struct{ kind, path string }

// covers says whether the other field is this one, or lies below it.
func (f field) covers(other field) bool {
	return f.kind == other.kind && strings.HasPrefix(other.path+".", f.path+".")
}

// newerFields are in the CRDs of Argo CD 3.6.7, which the go command does not unpack before Go 1.27.
var newerFields = []field{
	{"Application", "sourceHydrator.syncSource.repoURL"},
	{"Source", "tagPrefix"},
	{"Source", "directory.disableExtensionFilter"},
	{"Generator", "oci"},
}

func TestTheListHasEachFieldOfArgoCDAndNoOther(t *testing.T) {
	rows, leaves := readList(t), slices.Concat(leavesOfCRDs(t), newerFields)
	for _, leaf := range leaves {
		if !slices.ContainsFunc(rows, func(row field) bool { return row.covers(leaf) }) {
			t.Errorf("%v has no row in %s", leaf, listPath)
		}
	}
	for _, row := range rows {
		if !slices.ContainsFunc(leaves, row.covers) {
			t.Errorf("%v is no field of Argo CD", row)
		}
	}
}

func readList(t *testing.T) (rows []field) {
	text, err := os.ReadFile(listPath)
	harness.Must(t, err)
	for line := range strings.Lines(string(text)) {
		columns := strings.Fields(line)
		if len(columns) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		if len(columns) < 3 || !slices.Contains([]string{"applied", "guarded", "inert"}, columns[2]) {
			t.Fatalf("%s: no verdict in %q", listPath, line)
		}
		rows = append(rows, field{columns[0], columns[1]})
	}
	return rows
}

func leavesOfCRDs(t *testing.T) []field {
	specOf := func(crd string) any {
		text, err := os.ReadFile(crdPath(t, crd))
		harness.Must(t, err)
		version := listAt(parsed("%s", text), "spec", "versions")[0]
		return at(version, "schema", "openAPIV3Schema", "properties", "spec")
	}
	application, set := specOf("application"), specOf("applicationset")
	return slices.Concat(
		leavesOf("Application", "", application),
		leavesOf("Source", "", at(application, "properties", "source")),
		leavesOf("ApplicationSet", "", set),
		leavesOf("Generator", "", at(set, "properties", "generators")),
	)
}

// leavesOf stops at a field that holds another kind.
func leavesOf(kind, path string, schema any) (leaves []field) {
	if items := at(schema, "items"); items != nil {
		schema = items
	}
	properties, _ := at(schema, "properties").(object)
	name := path[strings.LastIndex(path, ".")+1:]
	if len(properties) == 0 || slices.Contains([]string{"source", "sources", "drySource", "generators", "spec"}, name) {
		return []field{{kind, path}}
	}
	for key, property := range properties {
		leaves = append(leaves, leavesOf(kind, strings.TrimPrefix(path+"."+key, "."), property)...)
	}
	return leaves
}

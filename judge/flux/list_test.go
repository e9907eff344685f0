package flux

import (
	"os"
	"strings"
	"testing"

	"github.com/capa-annotator/capa-annotator/judge/harness"
)

const listPath = "../../pkg/internal/source/flux/fields.tsv"

// field is a place in the spec of a kind. A list adds no step to its path.
type field struct{ kind, path string }

func (f field) String() string { return f.kind + " " + f.path }

// covers says whether the other field is this one, or lies below it.
func (f field) covers(other field) bool {
	return f.kind == other.kind && strings.HasPrefix(other.path+".", f.path+".")
}

// row is a line of the product's list of fields.
type row struct {
	field
	verdict string
	mark    string // beta, newer, or nothing
}

func readList(t *testing.T) (rows []row) {
	t.Helper()
	text, err := os.ReadFile(listPath)
	harness.Must(t, err)
	for line := range strings.Lines(string(text)) {
		columns := strings.Fields(line)
		if len(columns) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		if len(columns) < 3 {
			t.Fatalf("%s: too few columns in %q", listPath, line)
		}
		rows = append(rows, row{field{columns[0], columns[1]}, columns[2], strings.Join(columns[3:], " ")})
	}
	return rows
}

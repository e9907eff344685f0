package kubelet

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"
)

// tables has a row for each flag, gate and config field, and a column for each real kubelet that `make kubelets` asked.
//
//go:embed tables.tsv
var tables string

// The kinds of rows.
const (
	flagRows  = "flag"
	gateRows  = "gate"
	fieldRows = "field"
)

const absent = "-"

// row gives a name's cell in each column, or nil.
func row(kind, name string) []string {
	_, rest, found := strings.Cut(tables, "\n"+kind+"\t"+name+"\t")
	if !found || strings.ContainsAny(name, "\t\n") {
		return nil
	}
	cells, _, _ := strings.Cut(rest, "\n")
	return strings.Split(cells, "\t")
}

// columns gives the version of each column's kubelet.
var columns = sync.OnceValue(func() (versions []*version.Version) {
	header, _, _ := strings.Cut(tables, "\n")
	for _, name := range strings.Split(header, "\t")[2:] {
		versions = append(versions, version.MustParseGeneric(name))
	}
	return versions
})

// release is a kubelet's version, and the column that is nearest to it.
type release struct {
	// version is nil if the manifests do not tell it.
	version *version.Version
	// column is the newest that is no newer, or else the first.
	column int
	// isTabled says that the column is of the same minor version, and isLaterPatch that it is of an earlier patch.
	isTabled, isLaterPatch bool
}

func releaseOf(text string) release {
	parsed, err := version.ParseGeneric(text)
	if err != nil {
		return release{column: len(columns()) - 1}
	}
	r := release{version: parsed}
	for i, tabled := range columns() {
		if tabled.Minor() <= parsed.Minor() {
			r.column = i
			r.isTabled = tabled.Minor() == parsed.Minor()
			r.isLaterPatch = tabled.Patch() < parsed.Patch()
		}
	}
	return r
}

func (r release) String() string {
	if r.version == nil {
		return "the kubelet"
	}
	return "kubelet " + version.MajorMinor(r.version.Major(), r.version.Minor()).String()
}

// from reports whether the version is known, and is at least 1.minor.
func (r release) from(minor uint) bool { return r.version != nil && r.version.Minor() >= minor }

// cell is "" for a name that the release lacks. One with no table is taken to have all that its neighbours have.
func (r release) cell(kind, name string) string {
	cells := row(kind, name)
	switch {
	case cells == nil, r.version == nil:
	case r.isTabled:
		cells = cells[r.column : r.column+1]
	default:
		cells = cells[r.column:min(r.column+2, len(cells))]
	}
	if i := slices.IndexFunc(cells, isPresent); i >= 0 {
		return cells[i]
	}
	return ""
}

func isPresent(cell string) bool { return cell != absent }

// had reports whether an older kubelet has a name, and gains whether a newer one does.
func (r release) had(kind, name string) bool {
	cells := row(kind, name)
	return cells != nil && slices.ContainsFunc(cells[:r.column], isPresent)
}

func (r release) gains(kind, name string) bool {
	cells := row(kind, name)
	return cells != nil && slices.ContainsFunc(cells[r.column+1:], isPresent)
}

// names lists what the release's column has of a kind.
func (r release) names(kind string) (names []string) {
	for line := range strings.Lines(tables) {
		if cells := strings.Fields(line); cells[0] == kind && isPresent(cells[2+r.column]) {
			names = append(names, cells[1])
		}
	}
	return names
}

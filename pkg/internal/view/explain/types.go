package explain

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/config"
	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// TypeFilter selects instance types. The zero value selects all.
type TypeFilter struct {
	// Patterns holds names, families such as m5, or globs such as "g*.xlarge".
	Patterns         []string
	Architecture     string
	Accelerated      bool
	MinVCPUs, MinGiB int
	// Location is a region or a zone that must offer the type.
	Location string
}

// TypeList is the output of types.
type TypeList struct {
	Date   string `json:"date"`
	Source string `json:"source"`
	Types  []Type `json:"types"`
	// WithoutOfferings counts the types that are left out only since nothing says where they are offered.
	WithoutOfferings int `json:"withoutOfferings,omitempty"`
}

// Type is one row of the list.
type Type struct {
	*catalog.InstanceType
	// InferredFrom is set for a type whose figures come from its name and these tables.
	InferredFrom string `json:"inferredFrom,omitempty"`

	isConfigured bool
}

// Types lists the catalog's types, smallest first within each family.
func Types(c *catalog.Catalog, filter TypeFilter) (TypeList, error) {
	list := TypeList{Date: c.Date, Source: c.Source, Types: []Type{}}
	architectures := config.Choices["architecture"]
	if filter.Architecture != "" && !slices.Contains(architectures, filter.Architecture) {
		hint := suggest.Hint(filter.Architecture, architectures)
		return list, fmt.Errorf("unknown architecture %q; %s", filter.Architecture, hint)
	}
	if filter.Location != "" && !c.Surveyed(filter.Location) {
		return list, fmt.Errorf("the snapshot has no offerings for %q", filter.Location)
	}
	for _, pattern := range filter.Patterns {
		if !slices.ContainsFunc(c.Names(), func(name string) bool { return matches(pattern, name) }) {
			return list, fmt.Errorf("no instance type matches %q; did you mean %q?", pattern, c.Nearest(pattern))
		}
	}
	for _, name := range c.Names() {
		offered, isKnown := c.Offered(name, filter.Location)
		switch {
		case !filter.selects(c.Type(name)):
		case filter.Location == "" || offered:
			list.Types = append(list.Types, typeIn(c, name))
		case !isKnown:
			list.WithoutOfferings++
		}
	}
	slices.SortStableFunc(list.Types, func(a, b Type) int {
		return cmp.Or(strings.Compare(family(a.Name), family(b.Name)), a.VCPUs-b.VCPUs, a.MemoryMiB-b.MemoryMiB)
	})
	return list, nil
}

func typeIn(c *catalog.Catalog, name string) Type {
	t := Type{InstanceType: c.Type(name), isConfigured: c.Added(name)}
	if c.Inferred(name) {
		t.InferredFrom = c.InferredFrom()
	}
	return t
}

func family(name string) string {
	family, _, _ := strings.Cut(name, ".")
	return family
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched || pattern == family(name)
}

// selects leaves the location aside.
func (f TypeFilter) selects(t *catalog.InstanceType) bool {
	isNamed := slices.ContainsFunc(f.Patterns, func(pattern string) bool { return matches(pattern, t.Name) })
	if len(f.Patterns) > 0 && !isNamed {
		return false
	}
	return cmp.Or(f.Architecture, t.Architecture) == t.Architecture && (!f.Accelerated || catalog.Accelerators(t) > 0) &&
		t.VCPUs >= f.MinVCPUs && t.MemoryMiB/1024 >= f.MinGiB
}

// Write lays the list out for people. It has a column of sources only if some type is inferred.
func (l TypeList) Write(page *text.Page) {
	header := []string{"TYPE", "VCPUS", "MEMORY", "ARCH", "EKS PODS", "HYPERVISOR", "ACCELERATORS"}
	var rows [][]string
	var footnotes []string
	for _, t := range l.Types {
		rows = append(rows, typeRow(t.InstanceType))
	}
	if first := slices.IndexFunc(l.Types, func(t Type) bool { return t.InferredFrom != "" }); first >= 0 {
		header = append(header, "SOURCE")
		for i, t := range l.Types {
			rows[i] = append(rows[i], t.source())
		}
		footnotes = append(footnotes, "inferred: from the type's name and "+l.Types[first].InferredFrom)
	}
	if l.WithoutOfferings > 0 {
		footnotes = append(footnotes, "left out: "+text.Count(l.WithoutOfferings, "type")+" of which the snapshot has no offerings")
	}
	if rows == nil {
		page.Heading("No instance type passes the filters.")
	}
	page.Table(header, rows)
	page.Lines(footnotes)
}

func (t Type) source() string {
	switch {
	case t.isConfigured && t.InferredFrom != "":
		return "config, inferred"
	case t.isConfigured:
		return "config"
	case t.InferredFrom != "":
		return "inferred"
	}
	return "snapshot"
}

func typeRow(t *catalog.InstanceType) []string {
	accelerators, pods := "", ""
	if count := catalog.Accelerators(t); count > 0 {
		accelerators = strings.TrimSpace(fmt.Sprintf("%d %s %s", count, t.Accelerator, t.AcceleratorModel))
	}
	if n, ok := node.AddressPods(t); ok {
		pods = strconv.FormatInt(n, 10)
	}
	memory := node.Mebibytes(int64(t.MemoryMiB))
	return []string{t.Name, strconv.Itoa(t.VCPUs), memory, t.Architecture, pods, t.Hypervisor, accelerators}
}

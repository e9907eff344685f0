// Package catalog answers questions about EC2 instance types and where they are
// offered, from a snapshot: a sorted text file that is searched in place, so
// that a run decodes only the types it meets. A second file of that form has the
// newer types that the module ../infer works out.
package catalog

import (
	_ "embed"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
)

//go:embed snapshot.txt
var embedded string

//go:embed inferred.txt
var embeddedInferred string

// Catalog is a snapshot and the user's additions. It is safe for concurrent use.
type Catalog struct {
	Header
	// Own says that the user supplied the snapshot, so that it speaks for their account.
	Own bool

	body string
	// inferred is nil under the user's own snapshot, where a type that is absent is one that they cannot have.
	inferred  *Catalog
	added     map[string]addition
	regions   func() map[string]Region
	names     func() []string
	types     parallel.Memo[string, *InstanceType]
	offerings parallel.Memo[string, []string]
	nearest   parallel.Memo[string, string]
}

// addition is a type that the user's config has a say in.
type addition struct {
	*InstanceType
	// overInferred says that the config gives a part, and an inferred entry the rest.
	overInferred bool
}

// Embedded opens the snapshot that ships in the binary.
func Embedded() *Catalog {
	c := open(embedded)
	c.inferred = open(embeddedInferred)
	return c
}

// Open checks and opens a user's snapshot.
func Open(data []byte) (*Catalog, error) {
	if _, err := Decode(data); err != nil {
		return nil, err
	}
	c := open(normalized(data))
	c.Own = true
	return c, nil
}

// open takes a file that is known to be sound.
func open(file string) *Catalog {
	c := &Catalog{added: map[string]addition{}}
	c.Header, _, c.body, _ = splitHeader(file)
	c.regions = sync.OnceValue(func() map[string]Region { return decodeRegions(c.body) })
	c.names = sync.OnceValue(func() []string {
		names := slices.Collect(maps.Keys(c.added))
		for line := range linesWith(c.body, "type ") {
			name, _, _ := strings.Cut(line, " ")
			names = append(names, name)
		}
		if c.inferred != nil {
			names = append(names, c.inferred.Names()...)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
	return c
}

// Add adds a type, or merges it into the snapshot's entry. One that can stand alone
// takes nothing from an inferred entry. Call it before any other method.
func (c *Catalog) Add(t InstanceType) error {
	if c.Added(t.Name) {
		return fmt.Errorf("instance type %q is listed twice", t.Name)
	}
	base := c.Type(t.Name)
	isInferred := c.Inferred(t.Name)
	standsAlone := isInferred && complete(&t) == nil
	if base != nil && !standsAlone {
		t = merged(*base, t)
	}
	c.added[t.Name] = addition{InstanceType: &t, overInferred: isInferred && !standsAlone}
	return complete(&t)
}

// Added reports whether the user's config has a say in this type.
func (c *Catalog) Added(name string) bool { return c.added[name].InstanceType != nil }

// Inferred reports whether any of a type's figures come from its name and AWS's tables, and not from EC2.
func (c *Catalog) Inferred(name string) bool {
	if c.Added(name) {
		return c.added[name].overInferred
	}
	return c.snapshotType(name) == nil && c.Type(name) != nil
}

// InferredFrom names those tables.
func (c *Catalog) InferredFrom() string {
	if c.inferred == nil {
		return ""
	}
	return c.inferred.Source
}

// Type returns nil for a type that the catalog lacks.
func (c *Catalog) Type(name string) *InstanceType {
	if c.Added(name) {
		return c.added[name].InstanceType
	}
	if t := c.snapshotType(name); t != nil || c.inferred == nil {
		return t
	}
	return c.inferred.Type(name)
}

func (c *Catalog) snapshotType(name string) *InstanceType {
	return c.types.Get(name, func(name string) *InstanceType {
		rest, ok := c.record("type", name)
		if !ok {
			return nil
		}
		t, _ := decodeType(name, rest)
		return &t
	})
}

// Names lists every type, sorted.
func (c *Catalog) Names() []string { return c.names() }

// Nearest gives the type whose name is closest.
func (c *Catalog) Nearest(name string) string {
	return c.nearest.Get(name, func(name string) string { return suggest.Nearest(name, c.Names()) })
}

// Regions gives the regions that the snapshot knows to exist.
func (c *Catalog) Regions() map[string]Region { return c.regions() }

// Surveyed reports whether the snapshot has the offerings of a region or a zone.
func (c *Catalog) Surveyed(location string) bool {
	if c.Regions()[location].Surveyed {
		return true
	}
	region, _ := ParseZone(location)
	return slices.Contains(c.Regions()[region].Zones, location)
}

// Offered says whether a region or a zone offers a type. known is false when
// the snapshot has no data on one of the two.
func (c *Catalog) Offered(name, location string) (offered, known bool) {
	if !c.Surveyed(location) {
		return false, false
	}
	locations := c.offerings.Get(name, func(name string) []string {
		rest, _ := c.record("offered", name)
		return decodeOfferings(rest, c.Regions())
	})
	_, offered = slices.BinarySearch(locations, location)
	return offered, c.snapshotType(name) != nil
}

func (c *Catalog) record(kind, name string) (rest string, ok bool) {
	if strings.ContainsAny(name, " \n") {
		return "", false
	}
	for rest := range linesWith(c.body, kind+" "+name+" ") {
		return rest, true
	}
	return "", false
}

// linesWith yields what follows prefix on each line of a sorted body that has it.
func linesWith(body, prefix string) iter.Seq[string] {
	lineStart := func(offset int) int { return strings.LastIndexByte(body[:offset], '\n') + 1 }
	first := sort.Search(len(body), func(offset int) bool { return body[lineStart(offset):] >= prefix })
	return func(yield func(string) bool) {
		for line := range strings.Lines(body[first:]) {
			rest, ok := strings.CutPrefix(line, prefix)
			if !ok || !yield(strings.TrimSuffix(rest, "\n")) {
				return
			}
		}
	}
}

package pipeline

import (
	"maps"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
	"github.com/capa-annotator/capa-annotator/pkg/internal/source/deployers"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/splice"
)

// identity is the same for a resource in two builds.
type identity struct{ group, kind, namespace, name string }

func identityOf(r *manifest.Resource) identity {
	return identity{group: r.Group, kind: r.Kind, namespace: r.Namespace, name: r.Name}
}

func byIdentity(resources []*manifest.Resource) map[identity]*manifest.Resource {
	index := make(map[identity]*manifest.Resource, len(resources))
	for _, r := range resources {
		index[identityOf(r)] = r
	}
	return index
}

// leaf is where a scalar stands: block is the JSON pointer of its mapping or list.
type leaf struct{ block, key string }

func (l leaf) pointer() string { return l.block + manifest.Pointer(l.key) }

// scalar is the zero value where none stands.
type scalar struct {
	text             string
	exists, isString bool
}

// leaves are a resource as far as a cluster can tell it from another. An empty field, which
// a merge may drop, has none. Nor has a generated patch or value, which is proved in the root that it is for.
type leaves map[leaf]scalar

func leavesOf(r *manifest.Resource) leaves {
	all := leaves{}
	if r != nil {
		all.addBelow("", deployers.WithoutGenerated(r))
	}
	return all
}

func (all leaves) addBelow(block string, field manifest.Field) {
	for key, value := range field.Entries() {
		all.add(leaf{block: block, key: key}, value)
	}
	index := 0
	for _, item := range field.Items() {
		count := len(all)
		if !source.IsGeneratedInline(item) {
			all.add(leaf{block: block, key: strconv.Itoa(index)}, item)
		}
		if len(all) > count {
			index++
		}
	}
}

func (all leaves) add(at leaf, field manifest.Field) {
	if field.IsMap() || field.IsList() {
		all.addBelow(at.pointer(), field)
	} else if field.Exists() {
		all[at] = scalar{text: field.Text(), exists: true, isString: field.IsString()}
	}
}

// leavesSetBy gives what an edit puts in the place of some leaves.
func leavesSetBy(e splice.Edit) leaves {
	set := leaves{}
	block := manifest.Pointer(e.Path...)
	for key, value := range e.Set {
		set[leaf{block: block, key: key}] = scalar{text: value.Text, exists: true, isString: true}
	}
	for _, key := range e.Remove {
		set[leaf{block: block, key: key}] = scalar{}
	}
	return set
}

// leavesAfter gives those of a resource, which may be nil, once some edits are made.
func leavesAfter(r *manifest.Resource, edits []splice.Edit) leaves {
	all := leavesOf(r)
	for _, edit := range edits {
		maps.Copy(all, leavesSetBy(edit))
	}
	return all
}

// undone gives those of some edits that a build does not show.
func undone(edits []splice.Edit, built source.Output) (lost []splice.Edit) {
	resources := byIdentity(built.Resources)
	shown := map[identity]leaves{}
	for _, e := range edits {
		id := identityOf(e.Resource)
		if shown[id] == nil {
			shown[id] = leavesOf(resources[id])
		}
		if !shown[id].holds(leavesSetBy(e)) {
			lost = append(lost, e)
		}
	}
	return lost
}

func (all leaves) holds(some leaves) bool {
	for at, value := range some {
		if all[at] != value {
			return false
		}
	}
	return true
}

// sets is like holds, but a leaf that is to be removed must be named too.
func (all leaves) sets(some leaves) bool {
	for at := range some {
		if _, isNamed := all[at]; !isNamed {
			return false
		}
	}
	return all.holds(some)
}

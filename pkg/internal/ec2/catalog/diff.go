package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Vanished lists the types that before has and after lacks.
func Vanished(before, after *Snapshot) []string { return onlyIn(before.Types, after.Types) }

// Diff says in words what changed between two snapshots, apart from the header.
func Diff(before, after *Snapshot) []string {
	var changes []string
	say := func(format string, args ...any) { changes = append(changes, fmt.Sprintf(format, args...)) }
	for _, name := range onlyIn(after.Types, before.Types) {
		t := after.Types[name]
		say("added type %s: %s, %d MiB, %s", name, text.Count(t.VCPUs, "vCPU"), t.MemoryMiB, t.Architecture)
	}
	for _, name := range Vanished(before, after) {
		say("removed type %s", name)
	}
	for _, name := range onlyIn(after.Regions, before.Regions) {
		say("added region %s", name)
	}
	for _, name := range onlyIn(before.Regions, after.Regions) {
		say("removed region %s", name)
	}
	// A location that only one side covers is said once, not for every type.
	covered := before.surveyed()
	covers := after.surveyed()
	if gained := onlyIn(covers, covered); len(gained) > 0 {
		say("now has offerings for %s", text.Some(gained, mostLocations))
	}
	if lost := onlyIn(covered, covers); len(lost) > 0 {
		say("no longer has offerings for %s", text.Some(lost, mostLocations))
	}
	for _, name := range slices.Sorted(maps.Keys(after.Types)) {
		old, ok := before.Types[name]
		if !ok {
			continue
		}
		for _, d := range Differences(&old, new(after.Types[name])) {
			say("changed type %s: %s from %s to %s", name, d.Key, cmp.Or(d.Before, "none"), cmp.Or(d.After, "none"))
		}
		if gained := newlyOffered(before.Offerings[name], after.Offerings[name], covered); len(gained) > 0 {
			say("%s is now offered in %s", name, text.Some(gained, mostLocations))
		}
		if lost := newlyOffered(after.Offerings[name], before.Offerings[name], covers); len(lost) > 0 {
			say("%s is no longer offered in %s", name, text.Some(lost, mostLocations))
		}
	}
	return changes
}

// Difference is one key on which two entries differ. A value that is not known is "".
type Difference struct{ Key, Before, After string }

// Differences compares two entries key by key.
func Differences(before, after *InstanceType) (differences []Difference) {
	was := attributes(before)
	for i, is := range attributes(after) {
		if is != was[i] {
			differences = append(differences, Difference{Key: attributeKeys()[i], Before: was[i], After: is})
		}
	}
	return differences
}

const mostLocations = 12

func (s *Snapshot) surveyed() map[string]bool {
	locations := map[string]bool{}
	for name, region := range s.Regions {
		if region.Surveyed {
			locations[name] = true
		}
		for _, zone := range region.Zones {
			locations[zone] = true
		}
	}
	return locations
}

func newlyOffered(before, after []string, coveredBefore map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(after), func(location string) bool {
		return !coveredBefore[location] || slices.Contains(before, location)
	})
}

func onlyIn[V any](these, those map[string]V) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(these)), func(key string) bool {
		_, shared := those[key]
		return shared
	})
}

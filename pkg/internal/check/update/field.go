package update

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// field is one place in a resource, with what the API server holds there before and after the edit.
type field struct {
	was, is any
	// at is the place in the new manifest. key is the last step to it, and name what a message calls it.
	at        manifest.Field
	key, name string
	// isFromCluster says that the old resource is a dump. It then has fields that no manifest ever set.
	isFromCluster bool
}

// get takes a dotted path.
func (f field) get(path string) field {
	for key := range strings.SplitSeq(path, ".") {
		f = f.entry(key)
	}
	return f
}

func (f field) each(paths ...string) (fields []field) {
	for _, path := range paths {
		fields = append(fields, f.get(path))
	}
	return fields
}

func (f field) entry(key string) field {
	f.was, f.is, f.at = entryOf(f.was, key), entryOf(f.is, key), f.at.Get(key)
	if f.key == "spec" || f.key == "" {
		f.name = key
	} else {
		f.name += "." + key
	}
	f.key = key
	return f
}

// entryOf takes all that is below a placeholder to be unknown too.
func entryOf(block any, key string) any {
	if isUnknown(block) {
		return unknown
	}
	entries, _ := block.(map[string]any)
	return entries[key]
}

// item takes the items that the manifest has.
func (f field) item(i int, written []manifest.Field) field {
	f.was, f.is = f.was.([]any)[i], f.is.([]any)[i]
	f.name += "[" + strconv.Itoa(i) + "]"
	if i < len(written) { // a default is in no manifest
		f.at = written[i]
	}
	return f
}

// changes gives the innermost fields that are known to differ.
func (f field) changes() (changes []field) {
	if f.isUnknown() || reflect.DeepEqual(f.was, f.is) {
		return nil
	}
	oldEntries, wasMap := f.was.(map[string]any)
	newEntries, isMap := f.is.(map[string]any)
	oldItems, wasList := f.was.([]any)
	newItems, isList := f.is.([]any)
	switch {
	case wasMap && isMap && slices.Contains(stringMaps, f.key) && len(oldEntries) != len(newEntries) && !f.isFromCluster:
		return []field{f}
	case wasMap && isMap, (wasMap || isMap) && slices.Contains(plainBlocks, f.key):
		keys := slices.AppendSeq(slices.Collect(maps.Keys(oldEntries)), maps.Keys(newEntries))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			changes = append(changes, f.entry(key).changes()...)
		}
	case wasList && isList && len(oldItems) == len(newItems):
		written := f.at.Items()
		for i := range newItems {
			changes = append(changes, f.item(i, written).changes()...)
		}
	case slices.ContainsFunc(slices.Concat(oldItems, newItems), isUnknown): // it may stand for any number of items
	case isZero(f.was) && isZero(f.is) && !slices.Contains(optionalScalars, f.key) && f.name != "ami.id":
	default:
		return []field{f}
	}
	return changes
}

// isUnknown is also true of what only a dump has, since applying a manifest leaves that in place.
func (f field) isUnknown() bool {
	return isUnknown(f.was) || isUnknown(f.is) || f.isFromCluster && !f.at.Exists()
}

func (f field) isAdded() bool   { return !f.isUnknown() && f.was == nil && f.is != nil }
func (f field) isRemoved() bool { return !f.isUnknown() && f.was != nil && f.is == nil }
func (f field) isOnBothSides() bool {
	return !f.isUnknown() && f.was != nil && f.is != nil
}

func (f field) position() int {
	if !f.at.Exists() {
		return math.MaxInt
	}
	return f.at.Place().Line
}

// unknown stands for a value that git does not show.
const unknown = "${unknown}"

func isUnknown(value any) bool {
	switch value := value.(type) {
	case string:
		return manifest.IsPlaceholder(value)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Keys(value)), manifest.IsPlaceholder)
	}
	return false
}

func isZero(value any) bool { return value == nil || reflect.ValueOf(value).IsZero() }

// isEmpty is also true of a block with only zeroes in it.
func isEmpty(value any) bool {
	entries, isMap := value.(map[string]any)
	for _, entry := range entries {
		if !isZero(entry) {
			return false
		}
	}
	return isMap || isZero(value)
}

func isBlock(value any) bool {
	kind := reflect.ValueOf(value).Kind()
	return kind == reflect.Map || kind == reflect.Slice
}

// A webhook compares Go values. To it an absent scalar is zero, unless the field is a pointer or a map's entry,
// and an absent block differs from an empty one, unless the field is a plain struct.
var (
	optionalScalars = []string{
		"sshKeyName", "publicIP", "uncompressedUserData", "encrypted", "throughput", "maxPrice", "diskSize",
		"providerID", "instanceID", "capacityReservationId", "hostID",
		"enableResourceNameDnsARecord", "enableResourceNameDnsAAAARecord",
	}
	stringMaps  = []string{"additionalTags", "securityGroupOverrides"}
	plainBlocks = []string{"ami", "cloudInit", "cpuOptions", "metadata", "controlPlaneEndpoint", "bastion", "network", "vpc"}
)

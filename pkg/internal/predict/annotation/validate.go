package annotation

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
	"github.com/capa-annotator/capa-annotator/pkg/internal/suggest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

const recordIsDamaged = "the capa-annotator.io/managed annotation is damaged, so every value counts as yours; " +
	"run once with --existing replace to rewrite them"

// Validate reports what the autoscaler would reject or drop among the user's
// entries that outlive the change.
func Validate(g *declared.Group, change Change) []finding.Finding {
	var findings []finding.Finding
	invalid := func(key, format string, args ...any) {
		findings = append(findings, finding.AnnotationInvalid.At(g.Annotation(key).Place, format, args...))
	}
	skips := skipsOf(g)
	ours, version := parseRecord(g.Annotations[managedKey].Text)
	if version > recordVersion {
		invalid(managedKey, "a newer release wrote the capa-annotator.io/managed annotation, so the group is left as it is; upgrade capa-annotator")
	} else if version != recordVersion && g.Annotations[managedKey].Text != "" {
		invalid(managedKey, recordIsDamaged)
	}
	for _, name := range skips.unknown() {
		invalid(skipKey, "%q is nothing that can be skipped; %s", name, suggest.Hint(name, skipNames()))
	}
	for _, key := range strayKeys(g) {
		invalid(key, "nothing reads this annotation; %s", suggest.Hint(key, knownKeys))
	}
	for _, key := range writtenKeys {
		value := g.Annotation(key)
		_, rewritten := change.Set[key]
		if value.Text == "" || skips.hasKey(key) || slices.Contains(change.Remove, key) {
			continue
		}
		if value.Unquoted && !rewritten && !value.Placeholder() {
			invalid(key, "%s must be quoted, since an annotation is a string", value.Text)
		}
		written := slices.Sorted(strings.SplitSeq(change.Set[key], ","))
		for _, e := range Parse(key, value.Text) {
			_, isWritten := slices.BinarySearch(written, e.Text)
			outlives := !rewritten || isWritten
			if !outlives || skips.has(e) || manifest.IsPlaceholder(e.Text) || ours.has(e, "") {
				continue
			}
			if fault := Fault(e); fault != "" {
				invalid(key, "%s %s", e, fault)
			}
		}
	}
	count := change.Value(g, GPUCount)
	named := change.Value(g, GPUType) != "" || change.Value(g, draDriver) != ""
	switch {
	case skips.hasKey(GPUCount) || skips.hasKey(GPUType):
	case count != "" && count != "0" && !named && g.Manager != declared.OpenShift:
		invalid(GPUCount, "the autoscaler ignores gpu-count without gpu-type; add one")
	case count == "" && change.Value(g, GPUType) != "":
		invalid(GPUType, "your own gpu-type makes gpu-count yours too, and there is none; add it, or delete gpu-type")
	case count == "" && named:
		invalid(draDriver, "your own dra-driver makes gpu-count yours too, and there is none; add it")
	}
	return findings
}

var (
	// readKeys are those that the function reads, and writes no entry under.
	readKeys  = []string{draDriver, managedKey, skipKey, declared.InstanceTypeAnnotation, declared.ImageAnnotation, declared.ValuesPathAnnotation}
	knownKeys = slices.Concat(writtenKeys, readKeys)
)

// strayKeys finds near misses; another key may be one that a newer autoscaler reads.
func strayKeys(g *declared.Group) []string {
	stray := map[string]bool{}
	for _, annotations := range []map[string]declared.Value{g.Annotations, g.Inherited} {
		for key := range annotations {
			if slices.Contains(knownKeys, key) {
				continue
			}
			if strings.HasPrefix(key, ownPrefix) ||
				strings.HasPrefix(key, Prefix) && suggest.Similar(shortName(key), shortName(suggest.Nearest(key, knownKeys))) {
				stray[key] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(stray))
}

// Fault says what the autoscaler would make of a bad entry, or is "".
func Fault(e Entry) string {
	const disables = ", which stops the group from scaling from zero"
	name, value, hasValue := strings.Cut(e.Text, "=")
	isWhole := func(text string) bool {
		n, err := strconv.Atoi(text)
		return err == nil && n >= 0
	}
	switch e.Key {
	case CPU, Memory, Disk:
		if _, ok := node.ParseQuantity(e.Text); !ok {
			return "is not a quantity such as 4 or 16Gi" + disables
		}
	case Labels:
		if !hasValue {
			return `has no "=", so the autoscaler drops it`
		}
		return node.LabelFault(name, value)
	case Taints:
		return node.TaintFault(e.Taint())
	case csiDriver:
		if name == "" || !isWhole(value) {
			return "is not in the form driver=limit"
		}
	case GPUType:
		if node.LabelFault(e.Text, "") != "" {
			return "is not a resource's name, such as nvidia.com/gpu"
		}
	default:
		if !isWhole(e.Text) {
			return "is not a whole number" + disables
		}
	}
	return ""
}

// Judged gives the well-formed entries of a list after the change, but for those that the user skips.
func Judged(g *declared.Group, change Change, key string) []Entry {
	skips := skipsOf(g)
	entries := Parse(key, change.Value(g, key))
	return slices.DeleteFunc(entries, func(e Entry) bool { return skips.has(e) || Fault(e) != "" })
}

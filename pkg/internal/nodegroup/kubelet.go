package nodegroup

import (
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/manifest"
)

func (b *builder) settings(f manifest.Field) declared.Settings {
	s := declared.Settings{Values: map[string]declared.Value{}}
	for key, value := range b.object(f).Entries() {
		s.Values[key] = b.value(value)
	}
	return s
}

func setByFlag(s *declared.Settings, flag declared.Value, separator string) {
	if s.Flag.Place.Resource == nil { // a repeated flag adds to the first
		*s = declared.Settings{Values: map[string]declared.Value{}, Flag: flag}
	}
	for _, entry := range splitList(flag) {
		key, value, ok := strings.Cut(entry.Text, separator)
		if !ok || manifest.IsPlaceholder(key) {
			s.Unknown = entry
			continue
		}
		s.Values[strings.TrimSpace(key)] = declared.Value{Text: strings.TrimSpace(value), Place: flag.Place}
	}
}

func (b *builder) readFlagMap(f manifest.Field) {
	for name, value := range b.object(f).Entries() {
		b.readFlag(name, b.value(value))
	}
}

// readFlagList reads `--name=value` entries, with or without the dashes.
func (b *builder) readFlagList(f manifest.Field) {
	for _, entry := range b.values(f) {
		// The flags end up on one command line, so an entry may hold several.
		for flag := range strings.SplitSeq(strings.TrimSpace(entry.Text), " --") {
			if i := strings.IndexAny(flag, "= "); i > 0 {
				b.readFlag(flag[:i], declared.Value{Text: flag[i+1:], Place: entry.Place})
			}
		}
	}
}

func (b *builder) readFlag(name string, value declared.Value) {
	value.Text = unquoted(strings.TrimSpace(value.Text))
	switch k := &b.Kubelet; strings.TrimLeft(name, "-") {
	case "node-labels":
		for _, label := range splitList(value) {
			b.addLabel(label)
		}
	case "register-with-taints":
		for _, taint := range splitList(value) {
			k.Taints = append(k.Taints, declared.ParseTaint(taint))
		}
	case "max-pods":
		k.MaxPods = value
	case "reserved-cpus":
		k.ReservedCPUs = value
	case "kube-reserved":
		setByFlag(&k.KubeReserved, value, "=")
	case "system-reserved":
		setByFlag(&k.SystemReserved, value, "=")
	case "eviction-hard":
		setByFlag(&k.EvictionHard, value, "<")
	}
}

func (b *builder) addLabel(entry declared.Value) {
	key, value, ok := strings.Cut(entry.Text, "=")
	if !ok && !entry.Placeholder() {
		b.report(
			finding.FieldInvalid.At(
				entry.Place,
				"the node label %q has no \"=\", which stops the kubelet; write key=value",
				entry.Text,
			),
		)
		return
	}
	b.Kubelet.Labels = append(
		b.Kubelet.Labels,
		declared.Label{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value), Place: entry.Place},
	)
}

// unquoted drops the quotes that a shell would.
func unquoted(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

// splitList splits at the commas outside `{{ … }}`, `${…}` and `$(…)`.
func splitList(list declared.Value) []declared.Value {
	var entries []declared.Value
	depth, start := 0, 0
	for i, c := range list.Text + "," {
		switch {
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			depth = max(depth-1, 0)
		case c == ',' && (depth == 0 || i == len(list.Text)):
			if text := strings.TrimSpace(list.Text[start:i]); text != "" {
				entries = append(entries, declared.Value{Text: text, Place: list.Place})
			}
			start = i + 1
		}
	}
	return entries
}

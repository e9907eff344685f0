package nodegroup

import (
	"slices"
	"strings"
	"unicode"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Each provider has its own way from a manifest to the words of the kubelet's command line.

// pairWords writes --NAME=VALUE for a mapping of names to values, or for a list of {name, value}.
func pairWords(f manifest.Field) (words []declared.Value) {
	for _, item := range f.Items() {
		if name := item.Get("name").Or(item).Text(); name != "" {
			words = append(words, pairWord(name, item.Get("value")))
		}
	}
	if f.IsMap() {
		for name, value := range f.Entries() {
			words = append(words, pairWord(name, value))
		}
	}
	return words
}

func pairWord(name string, value manifest.Field) declared.Value {
	return declared.Value{Text: "--" + name + "=" + value.Normalized(), Place: value.Place()}
}

func listWords(f manifest.Field) (words []declared.Value) {
	for _, item := range f.Items() {
		words = append(words, valueOf(item))
	}
	return words
}

// klogFlags are those that RKE2 takes for its own log of the kubelet, and does not pass on.
var klogFlags = []string{
	"add-dir-header", "alsologtostderr", "log-backtrace-at", "log-dir", "log-file", "log-file-max-size", "logtostderr",
	"one-output", "skip-headers", "skip-log-headers", "stderrthreshold",
}

// agentWords follows RKE2 and k3s, which add the dashes, and keep the flags on config files for themselves.
func agentWords(f manifest.Field, isRKE2 bool) (words []declared.Value) {
	isPath := false
	for _, entry := range listWords(f) {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(entry.Text, "--"), "=")
		wasPath := isPath
		isPath = !hasValue && (name == "config" || name == "config-dir")
		if isPath || wasPath || isRKE2 && slices.Contains(klogFlags, strings.ReplaceAll(name, "_", "-")) {
			continue
		}
		if !hasValue {
			value = "true"
		}
		// A + or a - after the name adds to the distribution's own value.
		entry.Text = "--" + strings.TrimPrefix(strings.TrimRight(name, "+-"), "--") + "=" + value
		words = append(words, entry)
	}
	return words
}

// taintsWord stands at the first of some taints.
func taintsWord(taints []declared.Taint) declared.Value {
	var texts []string
	for _, taint := range taints {
		texts = append(texts, taint.String())
	}
	return declared.Value{Text: "--register-with-taints=" + strings.Join(texts, ","), Place: taints[0].Place}
}

// splitAtSpaces does what systemd does to a line: quotes hold a word together, and then go. A placeholder stays whole.
func splitAtSpaces(lines ...declared.Value) (words []declared.Value) {
	for _, line := range lines {
		var word strings.Builder
		quote, depth := rune(0), 0
		end := func() {
			if word.Len() > 0 {
				words = append(words, declared.Value{Text: word.String(), Place: line.Place})
			}
			word.Reset()
		}
		for _, c := range line.Text {
			switch c {
			case '{', '(':
				depth++
			case '}', ')':
				depth = max(depth-1, 0)
			}
			switch {
			case depth > 0:
				word.WriteRune(c)
			case c == quote:
				quote = 0
			case quote == 0 && (c == '"' || c == '\''):
				quote = c
			case quote == 0 && unicode.IsSpace(c):
				end()
			default:
				word.WriteRune(c)
			}
		}
		end()
	}
	return words
}

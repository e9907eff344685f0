package nodegroup

import (
	"strings"
	"unicode"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Each provider has its own way from a manifest to the words of the kubelet's command line.

// pairWords writes --NAME=VALUE for a mapping of names to values, or for a list of {name, value}.
func pairWords(f manifest.Field) (words []declared.Value) {
	add := func(name string, value manifest.Field) {
		words = append(words, declared.Value{Text: "--" + name + "=" + value.Normalized(), Place: value.Place()})
	}
	for _, item := range f.Items() {
		if name := item.Get("name").Or(item).Text(); name != "" {
			add(name, item.Get("value"))
		}
	}
	if f.IsMap() {
		for name, value := range f.Entries() {
			add(name, value)
		}
	}
	return words
}

func listWords(f manifest.Field) (words []declared.Value) {
	for _, item := range f.Items() {
		words = append(words, valueOf(item))
	}
	return words
}

// agentWords follows RKE2 and k3s, which add the dashes, and keep the flags on config files for themselves.
func agentWords(f manifest.Field) (words []declared.Value) {
	isPath := false
	for _, entry := range listWords(f) {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(entry.Text, "--"), "=")
		wasPath := isPath
		isPath = !hasValue && (name == "config" || name == "config-dir")
		if isPath || wasPath {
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

// joinedWord is one flag with a list for its value. It is nothing for an empty list.
func joinedWord[T any](flag string, items []T, text func(T) declared.Value) []declared.Value {
	if len(items) == 0 {
		return nil
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, text(item).Text)
	}
	return []declared.Value{{Text: "--" + flag + "=" + strings.Join(texts, ","), Place: text(items[0]).Place}}
}

func taintsWord(taints []declared.Taint) []declared.Value {
	return joinedWord("register-with-taints", taints, func(t declared.Taint) declared.Value {
		return declared.Value{Text: t.String(), Place: t.Place}
	})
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
			switch {
			case c == '{' || c == '(':
				depth++
			case c == '}' || c == ')':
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

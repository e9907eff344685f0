package nodegroup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// flag is one of a command line's, with no dashes before its name.
type flag struct {
	name  string
	value declared.Value
}

// newFlag takes an underscore in the name for a dash, as the kubelet does.
func newFlag(name string, value declared.Value) flag {
	value.Text = unquoted(strings.TrimSpace(value.Text))
	return flag{name: strings.ReplaceAll(strings.TrimLeft(name, "-"), "_", "-"), value: value}
}

// number reads a value as the kubelet's flags do, where 0x20 is 32 and 010 is 8.
func (f flag) number() declared.Value {
	if n, err := strconv.ParseInt(f.value.Text, 0, 32); err == nil {
		f.value.Text = strconv.FormatInt(n, 10)
	}
	return f.value
}

// lastFlag is empty if there is none of that name.
func lastFlag(flags []flag, name string) declared.Value {
	for _, f := range slices.Backward(flags) {
		if f.name == name {
			return f.value
		}
	}
	return declared.Value{}
}

func hasFlag(flags []flag, name string) bool {
	return slices.ContainsFunc(flags, func(f flag) bool { return f.name == name })
}

// flagMap reads a mapping of names to values, or a list of {name, value}.
func (b *builder) flagMap(f manifest.Field) (flags []flag) {
	for _, item := range f.Items() {
		name := item.Text() + item.Get("name").Text()
		value := b.value(item.Get("value"))
		if manifest.IsPlaceholder(name) {
			value.Place = item.Place()
		}
		flags = append(flags, newFlag(name, value))
	}
	if f.IsList() {
		return flags
	}
	for name, value := range b.object(f).Entries() {
		flags = append(flags, newFlag(name, b.value(value)))
	}
	return flags
}

// flagList reads `--name=value` entries, with or without the dashes.
func (b *builder) flagList(f manifest.Field) (flags []flag) {
	for _, entry := range b.values(f) {
		flags = append(flags, commandLine(entry)...)
	}
	return flags
}

// joinedFlags reads entries that are joined into one command line, where a value may be the entry after its flag.
func (b *builder) joinedFlags(f manifest.Field) (flags []flag) {
	entries := b.values(f)
	for i := 0; i < len(entries); i++ {
		entry := entries[i]
		lacksValue := strings.HasPrefix(entry.Text, "--") && !strings.ContainsAny(entry.Text, "= ")
		if lacksValue && i+1 < len(entries) && !strings.HasPrefix(entries[i+1].Text, "-") {
			i++
			entry.Text += " " + entries[i].Text
			entry.Place = entries[i].Place
		}
		flags = append(flags, commandLine(entry)...)
	}
	return flags
}

// commandLine splits before each " --" that is outside quotes. It drops a flag with no value, unless it is a placeholder.
func commandLine(line declared.Value) (flags []flag) {
	words := strings.Split(strings.TrimSpace(line.Text), " --")
	for start := 0; start < len(words); {
		end := start + 1
		for open := hasOpenQuote(words[start]); open && end < len(words); end++ {
			open = !hasOpenQuote(words[end])
		}
		word := strings.Join(words[start:end], " --")
		if i := strings.IndexAny(word, "= "); i > 0 {
			flags = append(flags, newFlag(word[:i], declared.Value{Text: word[i+1:], Place: line.Place}))
		} else if manifest.IsPlaceholder(word) {
			flags = append(flags, newFlag(word, declared.Value{Place: line.Place}))
		}
		start = end
	}
	return flags
}

func hasOpenQuote(text string) bool {
	return (strings.Count(text, `"`)+strings.Count(text, "'"))%2 == 1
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

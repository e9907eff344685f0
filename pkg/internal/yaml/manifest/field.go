package manifest

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	k8sjson "sigs.k8s.io/json"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/finding"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Field is a place in a resource, whether or not a value stands there. Reading
// one never fails: what is absent, or of another type, reads as empty. So does
// the zero Field.
type Field struct {
	resource *Resource
	node     *syntax.Node
	path     string
	// line is that of the field, or of the nearest parent that exists.
	line int32
}

// Get descends through mapping keys.
func (f Field) Get(keys ...string) Field {
	var path strings.Builder
	size := len(f.path)
	for _, key := range keys {
		size += len(key) + 2
	}
	path.Grow(size)
	path.WriteString(f.path)
	for _, key := range keys {
		writeKey(&path, key)
		parent := f.node
		f.node = parent.Get(key)
		if f.node == nil {
			continue
		}
		// A block's own line is that of its first entry; the key's is of more use.
		f.line = f.node.Line
		if f.node.IsCollection() {
			if i := parent.Index(key); i >= 0 {
				f.line = parent.Kids[i].Line
			}
		}
	}
	f.path = path.String()
	return f
}

// Step descends to a list's item by its index, or else to a mapping's key.
func (f Field) Step(step string) Field {
	if i, err := strconv.Atoi(step); err == nil && f.IsList() {
		return f.Items()[i]
	}
	return f.Get(step)
}

func writeKey(path *strings.Builder, key string) {
	if strings.IndexByte(key, '.') >= 0 {
		path.WriteString("[" + key + "]")
		return
	}
	if path.Len() > 0 {
		path.WriteByte('.')
	}
	path.WriteString(key)
}

// Or returns f if it has a value, else other. It reads what two API versions spell differently.
func (f Field) Or(other Field) Field {
	if f.Exists() || !other.Exists() {
		return f
	}
	return other
}

// Items gives a list's items.
func (f Field) Items() []Field {
	if !f.IsList() {
		return nil
	}
	items := make([]Field, len(f.node.Kids))
	for i := range items {
		item := &f.node.Kids[i]
		items[i] = Field{resource: f.resource, node: item, path: f.path + "[" + strconv.Itoa(i) + "]", line: item.Line}
	}
	return items
}

// Entries yields a mapping's keys and values.
func (f Field) Entries() iter.Seq2[string, Field] {
	return func(yield func(string, Field) bool) {
		entries := f.node.Entries()
		for i := 0; i < len(entries); i += 2 {
			var path strings.Builder
			path.WriteString(f.path)
			writeKey(&path, entries[i].Text)
			value := Field{resource: f.resource, node: &entries[i+1], path: path.String(), line: entries[i].Line}
			if !yield(entries[i].Text, value) {
				return
			}
		}
	}
}

// Exists reports whether a value other than null stands here.
func (f Field) Exists() bool { return f.node != nil && f.node.Kind != syntax.Null }

// IsMap reports whether the value is a mapping.
func (f Field) IsMap() bool { return f.is(syntax.Mapping) && !f.node.IsTemplateAction() }

// IsList reports whether the value is a list.
func (f Field) IsList() bool { return f.is(syntax.Sequence) }

// IsString reports whether Kubernetes would read the value as a string.
func (f Field) IsString() bool { return f.is(syntax.String) }

func (f Field) is(k syntax.Kind) bool { return f.node != nil && f.node.Kind == k }

// Text gives a scalar as it was written, without its quotes.
func (f Field) Text() string { return syntax.TextOf(f.node) }

// Texts gives the text of each item of a list.
func (f Field) Texts() []string {
	var texts []string
	for _, item := range f.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Int gives a whole number, quoted or not.
func (f Field) Int() (int, bool) { return ParseInt(f.Normalized()) }

// Bool gives a boolean, quoted or not.
func (f Field) Bool() (value, ok bool) { return syntax.ParseBool(f.Text()) }

// Contains reports whether any scalar at or below the field satisfies match.
func (f Field) Contains(match func(text string) bool) bool {
	var search func(n syntax.Node) bool
	search = func(n syntax.Node) bool {
		return n.Kind != syntax.Null && match(syntax.TextOf(&n)) || slices.ContainsFunc(n.Kids, search)
	}
	return f.node != nil && search(*f.node)
}

// Equal compares two values, whatever their style and order of keys.
func (f Field) Equal(other Field) bool { return syntax.Equal(f.node, other.node) }

// JSON gives the value as the API server would get it.
func (f Field) JSON() []byte { return syntax.AppendJSON(nil, f.node) }

// Decode fills a struct with JSON tags.
func (f Field) Decode(into any) error { return json.Unmarshal(f.JSON(), into) }

// Resource is the resource that the field is in.
func (f Field) Resource() *Resource { return f.resource }

// Place says where the user can change the value.
func (f Field) Place() finding.Place {
	if f.resource == nil {
		return finding.Nowhere()
	}
	if f.resource.embedding != nil {
		return f.resource.embedding.placeOf(f.path, f.line)
	}
	if origin := f.resource.originOf(f.path); origin.number > 0 {
		return origin.from.Place()
	}
	if place, ok := f.resource.moved[f.path]; ok {
		place.Field = f.path
		return place
	}
	place := finding.Place{Resource: &f.resource.Resource, Field: f.path}
	if !f.resource.hosted {
		place.Line = int(f.line)
	}
	return place
}

// IsPlaceholder reports whether text holds a `${VAR}`, `$(VAR)` or `{{ … }}`
// that something else has yet to fill in, or is encrypted.
func IsPlaceholder(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$(") || strings.Contains(text, "{{") || IsEncrypted(text)
}

// IsEncrypted reports whether SOPS has encrypted a value.
func IsEncrypted(text string) bool { return strings.HasPrefix(text, "ENC[AES256_GCM,") }

// Normalized gives a scalar as Kubernetes reads it: a bare 0100 is 64, and 20.0 is 20.
func (f Field) Normalized() string {
	if f.is(syntax.Number) {
		return strings.Trim(string(f.JSON()), `"`)
	}
	return f.Text()
}

// ParseInt reads a whole number from text that is [Field.Normalized].
func ParseInt(text string) (int, bool) {
	n, err := strconv.ParseInt(text, 10, 32)
	return int(n), err == nil
}

// TextMap gives the text of each value of a mapping. It is never nil.
func (f Field) TextMap() map[string]string {
	texts := map[string]string{}
	for entry := range slices.Chunk(f.node.Entries(), 2) {
		texts[entry[0].Text] = syntax.TextOf(&entry[1])
	}
	return texts
}

// Len counts a list's items, or a mapping's entries.
func (f Field) Len() int {
	if f.IsList() {
		return len(f.node.Kids)
	}
	return len(f.node.Entries()) / 2
}

// Keys yields a mapping's keys.
func (f Field) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for entry := range slices.Chunk(f.node.Entries(), 2) {
			if !yield(entry[0].Text) {
				return
			}
		}
	}
}

// Value decodes the field as the API server does, with whole numbers as int64.
func (f Field) Value() (value any) {
	_ = k8sjson.UnmarshalCaseSensitivePreserveInts(f.JSON(), &value) // the JSON is our own, and any value fits
	return value
}

// Path leads from the resource's root to the field, as in spec.taints[0].key.
func (f Field) Path() string { return f.path }

// Is compares the field with a value.
func (f Field) Is(value syntax.Node) bool { return syntax.Equal(f.node, &value) }

// Node gives the value's tree, which must not be changed. It is null for a field that is absent.
func (f Field) Node() syntax.Node {
	if f.node == nil {
		return syntax.Node{}
	}
	return *f.node
}

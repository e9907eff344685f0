package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Comment goes above the value that some keys and list indexes lead to, from the spec.
type Comment struct {
	Path  []string
	Lines []string
	// Supersedes finds the line from which the comment that is there tells of an earlier value.
	Supersedes func(line string) bool
}

// newMetadata keeps Flux and kustomize from deploying the file.
const newMetadata = `name: capacity
annotations:
  config.kubernetes.io/local-config: "true"`

// Print writes a config as a CapacityAnnotator. It keeps the comments, the order and the metadata
// of the text that it was before, which may be empty or a ConfigMap.
func Print(original []byte, before, after Config, comments []Comment) ([]byte, error) {
	document, err := documentOf(original)
	var was, is yaml.Node
	if err := errors.Join(err, was.Encode(before), is.Encode(after)); err != nil {
		return nil, err
	}
	root := document.Content[0]
	root.Style = 0 // only a block can hold comments
	expand(root)
	if kind := child(root, "kind"); kind == nil || kind.Value != Kind {
		put(root, "apiVersion", scalar(APIVersion))
		put(root, "kind", scalar(Kind))
		put(root, "data", nil)
	}
	if child(root, "metadata") == nil {
		metadata, _ := documentOf([]byte(newMetadata))
		put(root, "metadata", metadata.Content[0])
	}
	put(root, "spec", updated(child(root, "spec"), &was, &is))
	for _, comment := range comments {
		attach(child(root, "spec"), comment)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(document), encoder.Close())
	return out.Bytes(), err
}

// documentOf gives an empty mapping for a text that has none.
func documentOf(data []byte) (*yaml.Node, error) {
	var value any
	if json.Unmarshal(data, &value) == nil { // the YAML library refuses some of JSON's escapes
		data, _ = yaml.Marshal(value)
	}
	var document yaml.Node
	err := yaml.Unmarshal(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), &document)
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	return &document, err
}

func scalar(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

// expand copies what each alias stands for, so that a change to one place reaches no other.
func expand(n *yaml.Node) {
	if n.Alias != nil {
		comment := n.LineComment
		*n = *n.Alias
		n.LineComment = comment
	}
	n.Anchor = ""
	if n.Tag == "!!merge" { // the library would spell it out
		n.Tag = ""
	}
	n.Content = slices.Clone(n.Content)
	for i, item := range n.Content {
		n.Content[i] = new(*item)
		expand(n.Content[i])
	}
}

// updated makes to the user's text the changes that lead from one value to another. Any of them may be nil.
func updated(users, was, is *yaml.Node) *yaml.Node {
	switch {
	case users == nil || was == nil || is == nil || users.Kind != is.Kind:
		return is
	case equal(was, is):
		return users
	case is.Kind == yaml.MappingNode && child(users, "<<") == nil:
		for _, key := range keysIn(was, is) {
			if !equal(child(was, key), child(is, key)) {
				put(users, key, updated(child(users, key), child(was, key), child(is, key)))
			}
		}
	case is.Kind == yaml.SequenceNode && len(users.Content) == len(was.Content) && len(was.Content) <= len(is.Content):
		for i, item := range users.Content {
			users.Content[i] = updated(item, was.Content[i], is.Content[i])
		}
		users.Content = append(users.Content, is.Content[len(users.Content):]...)
	default:
		return is
	}
	users.Style &^= yaml.FlowStyle
	return users
}

// keysIn gives each key of some mappings once.
func keysIn(mappings ...*yaml.Node) (keys []string) {
	for _, mapping := range mappings {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if !slices.Contains(keys, pair[0].Value) {
				keys = append(keys, pair[0].Value)
			}
		}
	}
	return keys
}

func equal(a, b *yaml.Node) bool {
	return a == b || a != nil && b != nil && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equal)
}

func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	if i := indexOf(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

// put removes the key for a nil value.
func put(mapping *yaml.Node, key string, value *yaml.Node) {
	switch i := indexOf(mapping, key); {
	case i >= 0 && value == nil:
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	case i >= 0:
		if value.Kind == yaml.ScalarNode {
			value.LineComment = mapping.Content[i+1].LineComment
		}
		mapping.Content[i+1] = value
	case value != nil:
		mapping.Content = append(mapping.Content, scalar(key), value)
	}
}

// attach keeps what the user wrote there.
func attach(n *yaml.Node, comment Comment) {
	holder := n
	for _, step := range comment.Path {
		if i, err := strconv.Atoi(step); err == nil && n.Kind == yaml.SequenceNode {
			holder, n = n.Content[i], n.Content[i]
		} else if i := indexOf(n, step); i >= 0 {
			holder, n = n.Content[i], n.Content[i+1]
		}
	}
	var lines []string
	for line := range strings.Lines(holder.HeadComment) {
		if comment.Supersedes(line) {
			break
		}
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	for _, line := range comment.Lines {
		lines = append(lines, "# "+text.Plain(line))
	}
	holder.HeadComment = strings.Join(lines, "\n")
}

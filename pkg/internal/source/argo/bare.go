package argo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source/chart"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Without gives an Application or a set as it is whatever annotations its inline values have. A text of values is parsed for that.
func (r Record) Without(resource *manifest.Resource) manifest.Field {
	if !resource.Is(Group, Kind) && !resource.Is(Group, SetKind) {
		return resource.Root()
	}
	return resource.Making(nodeOf(pruned(resource.Root().Value(), r.dropFigures))).Root()
}

func (r Record) dropFigures(entries chart.Values) {
	r.setFigures(entries, nil)
	text, isText := entries["values"].(string)
	if !isText {
		return
	}
	file, err := manifest.Parse("", []byte(text))
	if err != nil {
		return
	}
	var documents []any
	for _, document := range documentsIn(file) {
		documents = append(documents, pruned(document.Value(), r.dropFigures))
	}
	entries["values"] = documents
}

// nodeOf gives a decoded value as new text would have it.
func nodeOf(value any) syntax.Node {
	switch value := value.(type) {
	case chart.Values:
		n := syntax.NewStringMap()
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.Put(key, nodeOf(value[key]))
		}
		return n
	case []any:
		n := syntax.Node{Kind: syntax.Sequence}
		for _, item := range value {
			n.Kids = append(n.Kids, nodeOf(item))
		}
		return n
	case string:
		return syntax.NewString(value)
	case bool:
		return syntax.Node{Kind: syntax.Boolean, Text: strconv.FormatBool(value)}
	case nil:
		return syntax.Node{}
	}
	return syntax.Node{Kind: syntax.Number, Text: fmt.Sprint(value)}
}

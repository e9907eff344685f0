package argo

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// written gives YAML as people write it: with comments, some of it in flow style, and with lists indented or not.
func (g *generator) written(documents ...object) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if pick(g, true, false) {
		encoder.CompactSeqIndent()
	}
	for _, document := range documents {
		var node yaml.Node
		if err := node.Encode(document); err != nil {
			panic(err)
		}
		g.restyle(&node)
		if err := encoder.Encode(&node); err != nil {
			panic(err)
		}
	}
	return text.String()
}

func (g *generator) restyle(node *yaml.Node) {
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			g.restyle(item)
		}
		return
	}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if i > 0 && g.dice.IntN(6) == 0 {
			key.HeadComment = g.comment()
		}
		switch {
		case key.Value == "elements": // a line each, for the edits
			for _, element := range value.Content {
				element.Style = yaml.FlowStyle
			}
		case !fitsOneLine(value, 2):
			g.restyle(value)
		case g.dice.IntN(6) > 0:
			g.restyle(value)
		case value.Kind == yaml.ScalarNode:
			value.LineComment = g.comment()
		default:
			value.Style = yaml.FlowStyle
		}
	}
}

func fitsOneLine(node *yaml.Node, depth int) bool {
	for _, child := range node.Content {
		if depth == 0 || !fitsOneLine(child, depth-1) {
			return false
		}
	}
	return !strings.Contains(node.Value, "\n") && node.Value != "elements"
}

func (g *generator) comment() string {
	g.comments++
	return fmt.Sprintf("# note %d.", g.comments)
}

// Package secret keeps the values of Secrets out of diffs, and out of other programs' messages.
package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/syntax"
)

// Hidden stands in the place of a value.
const Hidden = "(hidden)"

// Holders gives the nodes, at any depth, in which any value may be a Secret's or may end up in one.
func Holders(n *syntax.Node) (holders []*syntax.Node) {
	walk(n, func(n *syntax.Node) {
		switch syntax.TextOf(n.Get("kind")) {
		case "Secret":
			lastApplied := n.Get("metadata").Get("annotations").Get("kubectl.kubernetes.io/last-applied-configuration")
			holders = append(holders, n.Get("data"), lastApplied)
		case "SecretGenerator":
			holders = append(holders, n.Get("literals"))
		case "HelmRelease":
			holders = append(holders, n.Get("spec").Get("values"))
		}
		holders = append(holders, n.Get("stringData"), n.Get("valuesInline"), n.Get("postBuild").Get("substitute"))
		holders = append(holders, inArgoSource(n)...)
		for _, generator := range itemsOf(n.Get("secretGenerator")) {
			holders = append(holders, generator.Get("literals"))
		}
	})
	return slices.DeleteFunc(holders, func(n *syntax.Node) bool { return n == nil })
}

// inArgoSource takes any mapping, and gives what it hands to a chart, a plugin or a template, and a URL with a user in it.
func inArgoSource(n *syntax.Node) []*syntax.Node {
	helm := n.Get("helm")
	holders := append(InValues(helm.Get("valuesObject")), helm.Get("values"), helm.Get("parameters"), n.Get("plugin").Get("env"))
	holders = append(holders, n.Get("list").Get("elements"), n.Get("list").Get("elementsYaml"), n.Get("git").Get("values"), n.Get("clusters").Get("values"))
	if address := syntax.TextOf(n.Get("repoURL")); strings.HasPrefix(address, "http") && strings.Contains(address, "@") {
		holders = append(holders, n.Get("repoURL"))
	}
	return holders
}

// InValues gives all of a chart's values, which may be nil, but for the annotations that we keep among them.
func InValues(n *syntax.Node) (holders []*syntax.Node) {
	isOurs := func(n *syntax.Node) bool { return n.Get("capa-annotator.io/managed") != nil }
	if n == nil || isOurs(n) {
		return nil
	}
	holdsOurs := false
	walk(n, func(inner *syntax.Node) { holdsOurs = holdsOurs || isOurs(inner) })
	if !holdsOurs {
		return []*syntax.Node{n}
	}
	for i := range n.Kids {
		if isKey := n.Kind == syntax.Mapping && i%2 == 0; !isKey {
			holders = append(holders, InValues(&n.Kids[i])...)
		}
	}
	return holders
}

var mayReachSecrets = regexp.MustCompile(`\bSecret(Generator)?\b|\bHelmRelease\b|stringData|postBuild|/data\b|/spec/values\b|\bhelm\b`)

// Inlined gives the strings, at any depth, that are patches or plugins' configs and may set such a value.
func Inlined(n *syntax.Node) (texts []*syntax.Node) {
	walk(n, func(n *syntax.Node) {
		for _, key := range []string{"patches", "patchesJson6902", "patchesStrategicMerge", "generators", "transformers"} {
			for _, entry := range itemsOf(n.Get(key)) {
				text := entry
				if entry.IsCollection() {
					text = entry.Get("patch")
				}
				kind := syntax.TextOf(entry.Get("target").Get("kind"))
				if text != nil && mayReachSecrets.MatchString(kind+" "+text.Text) {
					texts = append(texts, text)
				}
			}
		}
	})
	return texts
}

// walk visits each mapping.
func walk(n *syntax.Node, visit func(*syntax.Node)) {
	if n.Kind == syntax.Mapping {
		visit(n)
	}
	for i := range n.Kids {
		walk(&n.Kids[i], visit)
	}
}

func itemsOf(list *syntax.Node) (items []*syntax.Node) {
	for i := 0; list != nil && list.Kind == syntax.Sequence && i < len(list.Kids); i++ {
		items = append(items, &list.Kids[i])
	}
	return items
}

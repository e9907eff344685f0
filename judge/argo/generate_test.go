package argo

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var groupName = regexp.MustCompile("heron|otter|finch|gecko|bison|lemur|tapir|okapi|zebra|koala|llama|hyena|moose")

// repository is what a seed draws.
type repository struct {
	files    tree
	families []*family
	features []string
}

type generator struct {
	repository
	dice     *rand.Rand
	offered  []string // each feature that could have been drawn
	url      string
	comments int

	// Each name and type is dealt once, so that no mistake is hidden by chance, and an edit can find it in the text.
	types, memberNames, groupNames []string
}

func generate(seed int, url string) *generator {
	g := &generator{dice: rand.New(rand.NewPCG(uint64(seed), 0)), url: url}
	g.files = tree{}
	g.types = shuffled(g, instanceTypes())
	g.memberNames = shuffled(g, []string{"oslo", "lima", "kyiv", "baku", "doha", "riga", "suva", "bern", "lome", "juba", "kobe", "graz"})
	g.groupNames = shuffled(g, strings.Split(groupName.String(), "|"))
	g.family("alpha")
	if g.has("two families", 5) {
		g.family("bravo")
	}
	if g.has("CRLF", 10) {
		g.files = g.files.withLines(func(_, line string) string { return strings.Replace(line, "\n", "\r\n", 1) })
	}
	return g
}

// has is true once in so many times.
func (g *generator) has(feature string, oneIn int) bool {
	g.offered = append(g.offered, feature)
	drawn := g.dice.IntN(oneIn) == 0
	if drawn {
		g.features = append(g.features, feature)
	}
	return drawn
}

// oneOf draws one of the features. One that is repeated is so much more likely.
func (g *generator) oneOf(features ...string) string {
	g.offered = append(g.offered, features...)
	drawn := pick(g, features...)
	g.features = append(g.features, drawn)
	return drawn
}

func pick[T any](g *generator, choices ...T) T { return choices[g.dice.IntN(len(choices))] }

func shuffled[T any](g *generator, items []T) []T {
	items = slices.Clone(items)
	g.dice.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func deal(deck *[]string) string {
	next := (*deck)[0]
	*deck = (*deck)[1:]
	return next
}

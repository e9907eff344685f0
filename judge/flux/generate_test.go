package flux

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

type object = map[string]any

// generator draws one repository. Flux's objects and their settings go in cluster/, and the node groups elsewhere.
type generator struct {
	repository
	dice      *rand.Rand
	namespace string     // of the deployer of the groups
	declared  []declared // written last, so that a later draw can still add to a spec
	source    object     // the spec of the GitRepository that the groups come from
	types     []string   // the instance types that are not used yet
}

func generate(seed int, draw func(*generator)) *repository {
	g := &generator{dice: rand.New(rand.NewPCG(uint64(seed), 0))}
	g.files, g.links = map[string]string{}, map[string]string{}
	g.branch = pick(g, "main", "main", "master")
	g.namespace = pick(g, "flux-system", "tenants")
	g.files[".git/HEAD"] = "ref: refs/heads/" + g.branch + "\n"
	g.files[".git/config"] = "[remote \"origin\"]\n\turl = https://" + ourRemote + ".git\n"
	g.source = object{"url": "https://" + ourRemote, "ref": object{"branch": g.branch}}
	g.declare("GitRepository", "v1", "flux-system", "flux-system", g.source)
	g.clusters()
	draw(g)
	g.bootstrap()
	return &g.repository
}

// bootstrap has Flux deploy cluster/, or else has someone apply each file of it.
func (g *generator) bootstrap() {
	bootstrapped := g.has("a bootstrap", 3)
	if bootstrapped {
		spec := object{"path": "./cluster", "sourceRef": fluxSystem(), "decryption": object{"provider": "sops"}}
		g.declare("Kustomization", "v1", "flux-system", "flux-system", spec)
	}
	g.writeDeclared()
	if bootstrapped {
		g.byHand = []string{fileOf("flux-system", "flux-system")}
		return
	}
	for _, path := range slices.Sorted(maps.Keys(g.files)) {
		if strings.HasPrefix(path, "cluster/") {
			g.byHand = append(g.byHand, path)
		}
	}
}

// has is true once in so many times.
func (g *generator) has(feature string, oneIn int) bool {
	drawn := g.dice.IntN(oneIn) == 0
	if drawn {
		g.features = append(g.features, feature)
	}
	return drawn
}

func pick[T any](g *generator, choices ...T) T { return choices[g.dice.IntN(len(choices))] }

func shuffled[T any](g *generator, items ...T) []T {
	items = slices.Clone(items)
	g.dice.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// instanceType gives another type each time, so that no mistake is hidden by chance.
func (g *generator) instanceType() string {
	if len(g.types) == 0 {
		for _, family := range []string{"m5", "c5", "r5", "m6i", "c6g", "r6g"} {
			g.types = append(g.types, family+".large", family+".xlarge", family+".2xlarge", family+".4xlarge")
		}
		g.types = shuffled(g, g.types...)
	}
	next := g.types[0]
	g.types = g.types[1:]
	return next
}

// add appends to the list at a key.
func add(o object, key string, items ...any) {
	list, _ := o[key].([]any)
	o[key] = append(list, items...)
}

// under gives the map at a key, which it makes if need be.
func under(o object, key string) object {
	if o[key] == nil {
		o[key] = object{}
	}
	return o[key].(object)
}

func yamlOf(value any) string {
	text, err := yaml.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func parsed(format string, args ...any) (o object) {
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), &o); err != nil {
		panic(err)
	}
	return o
}

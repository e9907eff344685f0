package fleet

import (
	"slices"

	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Object is a resource of Cluster API or of a provider, as the API server gets it: no class has patched it.
type Object struct {
	Resource *manifest.Resource
	Unit     *Unit
	// Cluster is what was read of it, if it is one.
	Cluster *declared.Cluster
	// Home is the root or the plain file that deploys it, and Destination stands for the cluster that it goes to.
	Home, Destination string
	// MayDiffer says that its root was not seen whole.
	MayDiffer bool
	// These say what its deployer does with an edit.
	RecreatesIfRefused, AlwaysRecreates, NeverUpdates bool
}

// keys has the object's name at three widths: anywhere, in its cluster, and in its home.
func (o *Object) keys() [3]Key {
	r := o.Resource
	in := func(place string) Key {
		return Key{Unit: place, Kind: r.Group + "/" + r.Kind, Namespace: r.Namespace, Name: r.Name}
	}
	return [3]Key{in(""), in("to " + o.Destination), in("from " + o.Home)}
}

// Pair is one object in two fleets.
type Pair struct {
	Before, After *Object
	// IsGuess says that they may be two objects, of which one has gone and one has come.
	IsGuess bool
}

// JoinObjects follows an object as far as it has no namesake: to another file or root of its cluster, or to anywhere
// if it alone has its name. Those that are left over are paired by a guess.
func JoinObjects(base, head *Fleet) []Pair {
	inBase, inHead := countKeys(base.Objects), countKeys(head.Objects)
	j := objectJoiner{gone: base.Objects, come: head.Objects}
	j.pair(false, func(o *Object) Location {
		keys := o.keys()
		for _, key := range keys[:2] {
			if inBase[key] <= 1 && inHead[key] <= 1 {
				return Location{Key: key}
			}
		}
		return Location{Key: keys[2], File: o.Resource.File}
	})
	j.pair(true, func(o *Object) Location { return Location{Key: o.keys()[0], File: o.Home} })
	j.pair(true, func(o *Object) Location {
		key := o.keys()[0]
		key.Namespace = ""
		return Location{Key: key, File: o.Home}
	})
	// Only a namespace that git did not show may be the same as another.
	return slices.DeleteFunc(j.pairs, func(p Pair) bool {
		was, is := p.Before.Resource.Namespace, p.After.Resource.Namespace
		return was != is && was != "" && is != ""
	})
}

type objectJoiner struct {
	pairs      []Pair
	gone, come []*Object
}

func (j *objectJoiner) pair(isGuess bool, locate func(*Object) Location) {
	gone, come := j.gone, j.come
	j.gone, j.come = nil, nil
	Join(gone, come, locate, func(before, after *Object) {
		switch {
		case before == nil:
			j.come = append(j.come, after)
		case after == nil:
			j.gone = append(j.gone, before)
		default:
			j.pairs = append(j.pairs, Pair{Before: before, After: after, IsGuess: isGuess})
		}
	})
}

func countKeys(objects []*Object) map[Key]int {
	counts := map[Key]int{}
	for _, o := range objects {
		for _, key := range o.keys() {
			counts[key]++
		}
	}
	return counts
}

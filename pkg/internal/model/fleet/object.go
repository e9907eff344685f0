package fleet

import (
	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Object is a resource of Cluster API or of a provider, as the API server gets it: no class has patched it.
type Object struct {
	Resource *manifest.Resource
	Unit     *Unit
	// Class is a Cluster's, if the input has it.
	Class *manifest.Resource
	// Home is the root or the plain file that deploys it, and Destination stands for the cluster that it goes to.
	Home, Destination string
	// MayDiffer says that its root was not seen whole.
	MayDiffer bool
	// RecreatesIfRefused and SendsNoUpdate say what its deployer does with an edit.
	RecreatesIfRefused, SendsNoUpdate bool
}

// keys has the object's name at three widths: anywhere, in its cluster, and in its home.
func (o *Object) keys() [3]Key {
	r := o.Resource
	in := func(place string) Key {
		return Key{Unit: place, Kind: r.Group + "/" + r.Kind, Namespace: r.Namespace, Name: r.Name}
	}
	return [3]Key{in(""), in("to " + o.Destination), in("from " + o.Home)}
}

// JoinObjects visits each object that both fleets have. One is followed as far as it has no namesake:
// to another file or root of its cluster, or to anywhere if it alone has its name.
func JoinObjects(base, head *Fleet, visit func(before, after *Object)) {
	inBase, inHead := countKeys(base.Objects), countKeys(head.Objects)
	locate := func(o *Object) Location {
		keys := o.keys()
		for _, key := range keys[:2] {
			if inBase[key] <= 1 && inHead[key] <= 1 {
				return Location{Key: key}
			}
		}
		return Location{Key: keys[2], File: o.Resource.File}
	}
	Join(base.Objects, head.Objects, locate, func(before, after *Object) {
		if before != nil && after != nil {
			visit(before, after)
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

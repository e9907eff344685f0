package source

import (
	"path"

	"github.com/capa-annotator/capa-annotator/pkg/internal/yaml/manifest"
)

// Handling is what a deployer does with an edit of a resource. The zero value sends it, and stops if it is refused.
type Handling struct {
	// RecreatesIfRefused says that it then deletes the resource and creates it anew.
	RecreatesIfRefused bool
	// AlwaysRecreates says that it does that with every edit.
	AlwaysRecreates bool
	// NeverUpdates says that it leaves the resource as it is.
	NeverUpdates bool
}

// HandlingOf gives what becomes of an edit of one of the unit's resources.
func (u *Unit) HandlingOf(r *manifest.Resource) Handling {
	if u.Handling == nil {
		return Handling{}
	}
	return u.Handling(r)
}

// Whereabouts gives the root or the plain file that a resource is deployed from, and what stands for the cluster
// that it goes to. That is a folder, unless a deployer's resource says more. Both are the same in every checkout.
func (u *Unit) Whereabouts(r *manifest.Resource) (home, cluster string) {
	switch {
	case u.isDeclared():
		cluster = u.scope + u.onwardRoute()
		return cluster + ": " + u.Name, cluster
	case u.Root != nil:
		return u.ID, u.ID
	case r.Source == nil || r.Source.StablePath == "":
		return ".", "."
	}
	return r.Source.StablePath, path.Dir(r.Source.StablePath)
}

// MayDiffer reports whether a resource may be deployed otherwise than we see it.
func (u *Unit) MayDiffer(r *manifest.Resource) bool {
	return u.HidesInput() || u.Doubt() != nil || u.ofFailedRoots[r.Source]
}

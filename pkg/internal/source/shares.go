package source

// Share is what one root wants of a place in a file that other roots may draw on too.
type Share interface {
	// Store is the same for all shares of one place.
	Store() string
	// Changes reports whether the place has something else for the root now.
	Changes() bool
	// Join gives the writes after which the place serves all of its shares, this one among them.
	Join(all []Share) (Writes, error)
}

// SharedError is the error for a place whose roots cannot all be served.
type SharedError string

func (e SharedError) Error() string { return string(e) }

// ErrOtherPatches is that error for a list of patches.
const ErrOtherPatches SharedError = "several clusters or overlays share this object, and need different patches; give each a copy of its own"

// Use is how the roots use one source of values.
type Use struct {
	// Count has each use by any root, built or not.
	Count int
	// IsShared says that they are not all by one declaration, under one name.
	IsShared bool

	first, other *Unit
}

// Besides names a root that shares the values with the one of a name. It needs IsShared.
func (u Use) Besides(name string) string {
	if u.first.Name == name {
		return u.other.Name
	}
	return u.first.Name
}

func (r *rounds) useOf(values string) Use { return r.uses[values] }

func usesOf(roots []*Unit) map[string]Use {
	uses := map[string]Use{}
	for _, u := range roots {
		for _, values := range u.Values {
			use := uses[values]
			if use.first == nil {
				use.first = u
			}
			use.Count++
			if u.Name != use.first.Name || u.Place.Position() != use.first.Place.Position() {
				use.IsShared, use.other = true, u
			}
			uses[values] = use
		}
	}
	return uses
}

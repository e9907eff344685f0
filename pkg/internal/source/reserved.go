package source

import (
	"maps"
	"slices"
	"sync"
)

// reservations has, by a name for each, the tests of where a new file would do harm.
type reservations struct {
	sync.Mutex
	objections map[string]func(path string) error
}

// Reserve keeps new files from the paths that a test objects to. Tests of one name must object to the same.
func (t *Tree) Reserve(name string, objection func(path string) error) {
	t.reserved.Lock()
	defer t.reserved.Unlock()
	if t.reserved.objections == nil {
		t.reserved.objections = map[string]func(string) error{}
	}
	t.reserved.objections[name] = objection
}

// Reservation says why some writes may not make the files that they do, or is nil. It may be asked once the search has ended.
func (t *Tree) Reservation(w Writes) error {
	for _, file := range w.Files {
		if file.Was != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(t.reserved.objections)) {
			if why := t.reserved.objections[name](RealPath(file.Path)); why != nil {
				return why
			}
		}
	}
	return nil
}

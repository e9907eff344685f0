package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Tally counts for subtests that run at once.
type Tally[K comparable] struct {
	lock   sync.Mutex
	counts map[K]int
}

// Add counts each key once more.
func (t *Tally[K]) Add(keys ...K) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.counts == nil {
		t.counts = map[K]int{}
	}
	for _, key := range keys {
		t.counts[key]++
	}
}

// Of gives the count of a key.
func (t *Tally[K]) Of(key K) int {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.counts[key]
}

// Keys gives those that were counted, in no order.
func (t *Tally[K]) Keys() []K {
	t.lock.Lock()
	defer t.lock.Unlock()
	return slices.Collect(maps.Keys(t.counts))
}

func (t *Tally[K]) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	var parts []string
	for key, count := range t.counts {
		parts = append(parts, fmt.Sprint(key, ": ", count))
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

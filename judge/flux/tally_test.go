package flux

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// tally counts for subtests that run at once.
type tally[K comparable] struct {
	lock   sync.Mutex
	counts map[K]int
}

func (t *tally[K]) add(key K) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.counts == nil {
		t.counts = map[K]int{}
	}
	t.counts[key]++
}

func (t *tally[K]) of(key K) int {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.counts[key]
}

func (t *tally[K]) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	var parts []string
	for key, count := range t.counts {
		parts = append(parts, fmt.Sprint(key, " ", count))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

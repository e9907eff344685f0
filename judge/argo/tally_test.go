package argo

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// tally counts for subtests that run at once.
type tally struct {
	lock   sync.Mutex
	counts map[string]int
}

func (t *tally) add(keys ...string) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	for _, key := range keys {
		t.counts[key]++
	}
}

func (t *tally) of(key string) int {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.counts[key]
}

func (t *tally) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	var parts []string
	for key, count := range t.counts {
		parts = append(parts, fmt.Sprint(key, ": ", count))
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

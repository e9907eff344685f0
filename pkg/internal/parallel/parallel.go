// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// leastPerWorker keeps small inputs off the scheduler: waking a thread costs
// more than they do.
const leastPerWorker = 16

// Map returns work's result for each item, in order.
func Map[T, R any](items []T, work func(T) R) []R {
	return mapOn(len(items)/leastPerWorker, items, work)
}

func mapOn[T, R any](mostWorkers int, items []T, work func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			results[i] = work(items[i])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
	return results
}

// Each is Map for work that has no result.
func Each[T any](items []T, work func(T)) { Map(items, withoutResult(work)) }

// EachSlow is Each where some items are each worth a worker, as one that waits for another program is.
func EachSlow[T any](items []T, isSlow func(T) bool, work func(T)) {
	slow := 0
	for _, item := range items {
		if isSlow(item) {
			slow++
		}
	}
	mapOn(max(slow, len(items)/leastPerWorker), items, withoutResult(work))
}

func withoutResult[T any](work func(T)) func(T) struct{} {
	return func(item T) struct{} {
		work(item)
		return struct{}{}
	}
}

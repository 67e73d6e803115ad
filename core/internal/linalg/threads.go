package linalg

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads is the number of tasks that can run at once.
func Threads() int { return runtime.GOMAXPROCS(0) }

// Parallel runs task(0) to task(n-1), in any order, and waits for them.
func Parallel(n int, task func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			task(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(Threads(), n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// Ranges cuts [0, n) into pieces of the given size and runs them in parallel.
func Ranges(n, size int, task func(from, to int)) {
	Parallel((n+size-1)/size, func(i int) { task(i*size, min((i+1)*size, n)) })
}

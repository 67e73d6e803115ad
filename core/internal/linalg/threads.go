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

// Crew runs the same few tasks over and over. Its helpers spin between
// runs, as waking a sleeping thread takes longer than a task of this kind.
type Crew struct {
	tasks      int
	task       func(i int)
	next, done atomic.Int64 // tasks claimed and finished, over all runs
	limit      atomic.Int64 // tasks released so far; negative once closed
}

// NewCrew starts the helpers. Close must be called.
func NewCrew(tasks int, task func(i int)) *Crew {
	c := &Crew{tasks: tasks, task: task}
	for range min(Threads(), tasks) - 1 {
		go func() {
			for c.limit.Load() >= 0 {
				if !c.claim() {
					runtime.Gosched()
				}
			}
		}()
	}
	return c
}

func (c *Crew) claim() bool {
	at := c.next.Load()
	if at >= c.limit.Load() || !c.next.CompareAndSwap(at, at+1) {
		return false
	}
	c.task(int(at) % c.tasks)
	c.done.Add(1)
	return true
}

// Run runs every task once, and waits for them.
func (c *Crew) Run() {
	for limit := c.limit.Add(int64(c.tasks)); c.done.Load() < limit; {
		if !c.claim() && c.done.Load() < limit {
			runtime.Gosched()
		}
	}
}

// Close ends the helpers.
func (c *Crew) Close() { c.limit.Store(-1) }

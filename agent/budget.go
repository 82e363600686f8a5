package agent

import (
	"context"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// A budget is all the memory that requests may hold. Each share is taken before it is allocated.
type budget struct {
	ordinary, large *pool // request bodies
	workers         *pool // a worker's scratch space is several times its body
	answers         *pool
	freeMemory      func() uint64 // the machine's
}

func newBudget(lim limits) *budget {
	return &budget{
		ordinary: newPool(lim.ordinaryBytes, lim.ordinaryQueue, lim.queueTimeout),
		large:    newPool(lim.largeBytes, lim.largeQueue, lim.queueTimeout),
		workers:  newPool(int64(runtime.GOMAXPROCS(0)), math.MaxInt32, lim.queueTimeout),
		answers:  newPool(lim.answerBytes, 0, 0),

		freeMemory: freeMemory,
	}
}

// short reports whether queued uploads have used up the machine's memory. They wait in the
// kernel's buffers, outside every pool, and only reading them frees those.
func (b *budget) short() bool {
	return b.ordinary.queued.Load() > 0 && b.freeMemory() < minFreeBytes
}

// A pool is a quantity with a short queue, first come first served.
type pool struct {
	free     *semaphore.Weighted
	size     int64
	queued   atomic.Int32
	maxQueue int32
	timeout  time.Duration
}

func newPool(size int64, maxQueue int32, timeout time.Duration) *pool {
	return &pool{free: semaphore.NewWeighted(size), size: size, maxQueue: maxQueue, timeout: timeout}
}

// A share is part of a pool. The zero share is of nothing.
type share struct {
	pool *pool
	n    int64
}

// tryTake takes n, or the whole pool if that is less, without waiting.
func (p *pool) tryTake(n int) (share, bool) {
	s := share{p, min(int64(n), p.size)}
	if !p.free.TryAcquire(s.n) {
		return share{}, false
	}
	return s, true
}

// take is tryTake with a wait in the queue. It fails with errFull, or errDraining once cutoff ends.
func (p *pool) take(cutoff context.Context, n int) (share, error) {
	if s, ok := p.tryTake(n); ok {
		return s, nil
	}
	defer p.queued.Add(-1)
	if p.queued.Add(1) > p.maxQueue {
		return share{}, errFull
	}
	ctx, cancel := context.WithTimeout(cutoff, p.timeout)
	defer cancel()
	s := share{p, min(int64(n), p.size)}
	switch {
	case p.free.Acquire(ctx, s.n) == nil:
		return s, nil
	case cutoff.Err() != nil:
		return share{}, errDraining
	}
	return share{}, errFull
}

// release gives the share back. Doing so twice is harmless.
func (s *share) release() {
	if s.pool != nil {
		s.pool.free.Release(s.n)
		*s = share{}
	}
}

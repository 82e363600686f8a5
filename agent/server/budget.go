package server

import (
	"context"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
)

// minFreeBytes is the 8 MiB that Nanos keeps from programs, and room for one request's work.
const minFreeBytes = 20 << 20

// A budget is all the memory that requests may hold. Each share is taken before it is allocated.
type budget struct {
	ordinary, large *pool            // for request bodies
	workers         *pool            // for CPUs, since working on a body takes several times the body's size
	answers         *pool            // for large answers that their clients have yet to read
	readers         capacity.Readers // the clients of those answers
	freeMemory      func() uint64    // returns the free bytes of the whole guest
}

func newBudget(lim limits) *budget {
	return &budget{
		ordinary:   newPool(lim.OrdinaryBytes, lim.OrdinaryQueue, lim.queueTimeout),
		large:      newPool(lim.LargeBytes, lim.LargeQueue, lim.queueTimeout),
		workers:    newPool(runtime.GOMAXPROCS(0), math.MaxInt, lim.queueTimeout),
		answers:    newPool(lim.AnswerBytes, 0, 0),
		freeMemory: conn.FreeMemory,
	}
}

// queueHasFilledMemory reports whether queued uploads have used up the guest's memory.
// Their bytes wait in the kernel's socket buffers, outside every pool, until the server reads them.
func (b *budget) queueHasFilledMemory() bool {
	return b.ordinary.queued.Load() > 0 && b.freeMemory() < minFreeBytes
}

// A pool is a semaphore over bytes or CPUs, with a bounded queue that is first come first served.
type pool struct {
	free     *semaphore.Weighted
	size     int
	queued   atomic.Int64
	maxQueue int
	timeout  time.Duration
}

func newPool(size, maxQueue int, timeout time.Duration) *pool {
	return &pool{free: semaphore.NewWeighted(int64(size)), size: size, maxQueue: maxQueue, timeout: timeout}
}

// A share is part of a pool. The zero share holds nothing.
type share struct {
	pool   *pool
	amount int64
	waited bool // The share was not free at once, so its request was queued.
}

// take takes a share of that amount, or the whole pool if the pool is smaller, and waits in the queue if need be.
// It fails with protocol.Full, or with protocol.Draining once admission has ended.
func (p *pool) take(admission context.Context, amount int) (share, error) {
	s := share{pool: p, amount: int64(min(amount, p.size))}
	if p.free.TryAcquire(s.amount) {
		return s, nil
	}
	position := p.queued.Add(1)
	defer p.queued.Add(-1)
	if position > int64(p.maxQueue) {
		return share{}, protocol.Full
	}
	ctx, cancel := context.WithTimeout(admission, p.timeout)
	defer cancel()
	if p.free.Acquire(ctx, s.amount) == nil {
		s.waited = true
		return s, nil
	}
	if admission.Err() != nil {
		return share{}, protocol.Draining
	}
	return share{}, protocol.Full
}

// release gives the share back. Doing so twice is harmless.
func (s *share) release() {
	if s.pool != nil {
		s.pool.free.Release(s.amount)
		*s = share{}
	}
}

package boot

import (
	"context"
	"sync"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/vm/proxy"
)

// A demand is the [proxy.Guest] of a [Standby]: it hands the running guest to requests, and tells the Standby
// when a guest is wanted. Under one lock, a request either takes the running guest, which then stays up,
// or finds no guest and waits for the next. So no request is lost to an idle shutdown.
type demand struct {
	wanted chan struct{}  // has a value when a request may be waiting for a guest
	peeks  sync.WaitGroup // the requests at the guest that do not keep it awake

	mu       sync.Mutex
	upstream *proxy.Upstream // nil unless a guest is running and may be used
	offered  chan struct{}   // closed when the next guest is offered
	failure  error           // why upstream is nil, or nil if the guest is only asleep
	users    int             // requests that have the guest, or are waiting for it
	lastUse  time.Time
}

func newDemand() *demand {
	return &demand{wanted: make(chan struct{}, 1), offered: make(chan struct{})}
}

func (d *demand) Use(ctx context.Context, wake bool) (*proxy.Upstream, func(), error) {
	if !wake {
		return d.peek()
	}
	d.mu.Lock()
	d.users++
	for d.upstream == nil {
		offered := d.offered
		d.mu.Unlock()
		select {
		case d.wanted <- struct{}{}:
		default:
		}
		select {
		case <-offered:
		case <-ctx.Done():
			d.release()
			return nil, nil, ctx.Err()
		}
		d.mu.Lock()
	}
	defer d.mu.Unlock()
	return d.upstream, d.release, nil
}

func (d *demand) release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.users--
	d.lastUse = time.Now()
}

// peek is Use for a request that neither wakes the guest nor keeps it awake.
func (d *demand) peek() (*proxy.Upstream, func(), error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.upstream == nil {
		return nil, func() {}, d.failure
	}
	d.peeks.Add(1)
	return d.upstream, d.peeks.Done, nil
}

// await returns true once a request is waiting for a guest, or false when ctx ends.
func (d *demand) await(ctx context.Context) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-d.wanted:
		}
		// The signal may be left over from requests that the last guest answered.
		d.mu.Lock()
		waiting := d.users > 0
		d.mu.Unlock()
		if waiting {
			return true
		}
	}
}

// offer hands a guest to the requests that are waiting, and to those that follow.
func (d *demand) offer(upstream *proxy.Upstream) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.upstream, d.failure = upstream, nil
	close(d.offered)
	d.offered = make(chan struct{})
}

// withdraw takes away a guest that has failed.
func (d *demand) withdraw(failure error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.upstream, d.failure = nil, failure
}

// withdrawIfIdle takes the guest away if it has been unused for the idle time, and returns 0.
// Otherwise it returns how long to wait before asking again.
func (d *demand) withdrawIfIdle(idle time.Duration) time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.users > 0 {
		return idle
	}
	left := max(idle-time.Since(d.lastUse), 0)
	if left == 0 {
		d.upstream = nil
	}
	return left
}

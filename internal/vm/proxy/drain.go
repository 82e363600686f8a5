package proxy

import (
	"sync/atomic"
	"time"
)

const (
	// A drain lets requests upload and queue for drainPatience, and ends at drainDeadline.
	drainPatience = 2 * time.Second
	drainDeadline = 6 * time.Second
	// quietPeriod is how long a client that is connected has, at the end, to send a request and be told.
	quietPeriod = 300 * time.Millisecond
)

// Drain answers the requests that are under way, refuses new ones with 503, and then closes the port.
// The guest must keep running until it returns.
func (p *Proxy) Drain() {
	defer p.Close()
	start := time.Now()
	p.draining.Store(true)
	awaitQuiet(start.Add(drainPatience), 0, &p.counts.held)
	p.endAdmission()

	// Closing a listener resets the clients that it has let in and not yet handed over.
	// So it first stops letting them in, and is closed once the last has been answered.
	ignoreNewClients(p.listener)
	awaitQuiet(start.Add(drainDeadline), quietPeriod, &p.counts.inHandler)
}

// Close closes the port and every connection at once.
func (p *Proxy) Close() {
	p.endAdmission()
	p.listener.Close()
	p.server.Close()
}

// awaitQuiet returns once count has been zero for that long, or at the deadline.
func awaitQuiet(deadline time.Time, period time.Duration, count *atomic.Int64) {
	for quietSince := time.Now(); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if count.Load() > 0 {
			quietSince = time.Now()
		} else if time.Since(quietSince) >= period {
			return
		}
	}
}

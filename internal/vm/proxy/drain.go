package proxy

import (
	"sync/atomic"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

const (
	// drainDeadline bounds a whole drain, which includes the guest's work on the last requests.
	drainDeadline = 6 * time.Second
	// quietPeriod is how long a connected client has, at the end of a drain, to send a request and get its 503.
	quietPeriod = 300 * time.Millisecond
)

// Drain answers the requests that are under way, refuses new ones with 503, and then closes the port.
// The guest must keep running until it returns.
func (p *Proxy) Drain() {
	defer p.Close()
	start := time.Now()
	p.draining.Store(true)
	awaitQuiet(start.Add(protocol.DrainPatience), 0, &p.counts.waiting)
	p.endAdmission()

	// Closing a listener resets the connections in its accept queue. So the listener first stops
	// taking new connections, and is closed once the queued ones have been answered.
	ignoreNewClients(p.listener)
	awaitQuiet(start.Add(drainDeadline), quietPeriod, &p.counts.inHandler)
}

// Close closes the port and every connection at once.
func (p *Proxy) Close() {
	p.endAdmission()
	p.listener.Close()
	p.server.Close()
}

// awaitQuiet returns once count has been zero for the whole period, or at the deadline.
func awaitQuiet(deadline time.Time, period time.Duration, count *atomic.Int64) {
	for quietSince := time.Now(); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if count.Load() > 0 {
			quietSince = time.Now()
		} else if time.Since(quietSince) >= period {
			return
		}
	}
}

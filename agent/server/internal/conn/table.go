package conn

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// How long a silent connection is left alone while a new connection waits for a place in the table.
const (
	idleGrace    = 250 * time.Millisecond
	requestGrace = 2 * time.Second // for a connection that has started a request, and holds no shared memory
)

// A Table bounds the open connections. When it is full, a new connection replaces the connection that
// has been silent longest, so silent clients cannot lock out the others.
//
// Lingering connections are counted apart. If they held places, new clients would wait
// unaccepted while the kernel buffered their uploads, and that can use up the guest's memory.
type Table struct {
	places           int
	timeouts         Timeouts
	readsInterrupted atomic.Bool

	mu        sync.Mutex
	open      map[*Conn]struct{}
	lingering int
	backlog   backlog
}

// NewTable returns a table for the connections of ln, of which places may be open at once.
// uploads is how many uploading connections the kernel has memory for.
func NewTable(ln *net.TCPListener, places, uploads int, timeouts Timeouts) *Table {
	return &Table{places: places, timeouts: timeouts, open: map[*Conn]struct{}{}, backlog: newBacklog(ln, uploads)}
}

// TryAdd gives a new connection its place, or returns nil if no place is free yet.
func (t *Table) TryAdd(accepted *net.TCPConn) *Conn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.open) >= t.places {
		silent := t.longestOverdue()
		if silent == nil {
			return nil
		}
		t.evict(silent)
	}
	c := &Conn{socket: accepted, table: t, allowance: t.timeouts.Header, since: time.Now()}
	t.open[c] = struct{}{}
	t.backlog.learnFrom(c)
	t.fitBacklog()
	return c
}

// longestOverdue returns the connection that has been silent longest beyond its grace, or nil.
func (t *Table) longestOverdue() (found *Conn) {
	var longest time.Duration
	for c := range t.open {
		if overdue := c.overdue(); overdue > longest && !c.hasUnreadInput() {
			found, longest = c, overdue
		}
	}
	return found
}

// overdue returns how long c has been in its phase beyond that phase's grace. Only a connection for which that is positive may be evicted.
func (c *Conn) overdue() time.Duration {
	switch c.phase {
	case Idle:
		return time.Since(c.since) - idleGrace
	case Serving:
		return 0
	}
	return time.Since(c.since) - requestGrace
}

// evict closes the socket under c, which ends the goroutine that serves it.
func (t *Table) evict(c *Conn) {
	delete(t.open, c)
	t.fitBacklog()
	c.socket.Close()
}

func (t *Table) fitBacklog() { t.backlog.fit(len(t.open) + t.lingering) }

// remove gives up c's place. If it reports that c may linger, doneLingering must follow.
func (t *Table) remove(c *Conn) (mayLinger bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	mayLinger = c.Linger && t.lingering < t.places
	if mayLinger {
		t.lingering++
	}
	delete(t.open, c)
	t.fitBacklog()
	return mayLinger
}

func (t *Table) doneLingering() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lingering--
	t.fitBacklog()
}

// Count returns the number of connections, open or lingering.
func (t *Table) Count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) + t.lingering
}

// IsCrowded reports whether three quarters of the places are taken. Busy clients should then be told
// to close after each answer. That frees places for others, without closing a connection on which a request may be arriving.
func (t *Table) IsCrowded() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return 4*len(t.open) > 3*t.places
}

// InterruptReads times out every request that is still being read, now and from now on.
func (t *Table) InterruptReads() {
	t.readsInterrupted.Store(true)
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.open {
		c.SetReadDeadline(time.Now())
	}
}

// CloseIdle closes the connections that have been idle for longer than their grace.
func (t *Table) CloseIdle() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.open {
		if c.phase == Idle && c.overdue() > 0 && !c.hasUnreadInput() {
			t.evict(c)
		}
	}
}

// CloseAll closes every open connection.
func (t *Table) CloseAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.open {
		t.evict(c)
	}
}

package agent

import (
	"net"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

// A phase is what a connection is doing, which decides whether it may be closed to make room.
type phase uint8

const (
	idle      phase = iota // waiting for a request
	uploading              // waiting for the rest of a header, or the start of a body
	serving
)

// grace is how long a silent connection is left alone while another waits for its place.
var grace = [...]time.Duration{
	idle:      250 * time.Millisecond,
	uploading: 2 * time.Second,
	serving:   24 * time.Hour,
}

// A connTable bounds the open connections. When it is full, a new one replaces the one that
// has been silent longest, so silent clients cannot lock out the others.
//
// Lingering connections are counted apart. Were they to hold places, new ones would wait
// unaccepted while the kernel buffered their uploads, and that can use up the guest's memory.
type connTable struct {
	limits

	mu        sync.Mutex
	open      map[*conn]struct{}
	lingerers int
	backlog   backlog
}

func newConnTable(lim limits) *connTable {
	return &connTable{limits: lim, open: map[*conn]struct{}{}}
}

// add waits for a place in the table.
func (t *connTable) add(raw socket) *conn {
	c := &conn{socket: raw, table: t}
	c.resetAllowance()
	for !t.tryAdd(c) {
		time.Sleep(pollInterval)
	}
	return c
}

func (t *connTable) tryAdd(c *conn) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if len(t.open) >= t.conns {
		victim := t.longestOverdue(now)
		if victim == nil {
			return false
		}
		t.evict(victim)
	}
	c.since = now
	t.open[c] = struct{}{}
	t.backlog.note(c)
	t.fitBacklog()
	return true
}

func (t *connTable) longestOverdue(now time.Time) (victim *conn) {
	var longest time.Duration
	for c := range t.open {
		if overdue := now.Sub(c.since) - grace[c.phase]; overdue > longest && !c.hasUnreadInput() {
			victim, longest = c, overdue
		}
	}
	return victim
}

// evict closes the socket under c, which ends the goroutine that serves it.
func (t *connTable) evict(c *conn) {
	t.drop(c)
	c.socket.Close()
}

func (t *connTable) drop(c *conn) {
	delete(t.open, c)
	t.fitBacklog()
}

func (t *connTable) fitBacklog() { t.backlog.fit(len(t.open) + t.lingerers) }

// remove gives up c's place. If c would linger and there is room for that, it reports so,
// and doneLingering must follow.
func (t *connTable) remove(c *conn) (mayLinger bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if mayLinger = c.linger && t.lingerers < t.conns; mayLinger {
		t.lingerers++
	}
	t.drop(c)
	return mayLinger
}

func (t *connTable) doneLingering() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lingerers--
	t.fitBacklog()
}

func (t *connTable) enter(c *conn, p phase) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.phase, c.since = p, time.Now()
}

// track is fasthttp's ConnState hook.
func (t *connTable) track(c net.Conn, state fasthttp.ConnState) {
	switch state {
	case fasthttp.StateIdle:
		t.enter(c.(*conn), idle)
	case fasthttp.StateActive:
		t.enter(c.(*conn), uploading)
	}
}

func (t *connTable) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) + t.lingerers
}

// interruptUploads fails the reads that handlers are blocked in.
func (t *connTable) interruptUploads() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.open {
		if c.phase != idle {
			c.SetReadDeadline(time.Now())
		}
	}
}

// closeIdle closes the connections that are idle beyond their grace, and returns how many are left.
func (t *connTable) closeIdle() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.open {
		if c.phase == idle && time.Since(c.since) > grace[idle] && !c.hasUnreadInput() {
			t.evict(c)
		}
	}
	return len(t.open) + t.lingerers
}

func (t *connTable) closeAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.open {
		t.evict(c)
	}
}

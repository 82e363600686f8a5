// Package conn keeps a server's client connections within the memory of a small guest. It bounds
// their number, times out the slow ones, and closes them so that no client loses its answer.
package conn

import (
	"errors"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// maxWait is the longest single wait for a client, and the most that one wait takes from the client's allowance.
// So when the whole guest is paused for some seconds, its clients do not time out.
const maxWait = time.Second

// A Phase is what a connection is doing. It decides how long the client may be silent,
// and whether the connection may be closed to make room.
type Phase uint8

// The phases, in the order of a request.
const (
	Idle          Phase = iota // waiting for a request
	ReadingHeader              // waiting for the rest of a header
	StartingBody               // waiting for the first part of a body, which holds no shared memory
	Serving                    // reading the rest of the body, working, or writing the answer
)

// Timeouts say how long a client may keep the server waiting.
type Timeouts struct {
	Header time.Duration // for a first request to start, and for any header to be complete
	Idle   time.Duration // between requests
	Stall  time.Duration // in a body or an answer that has stopped moving
}

// A socket is a *net.TCPConn without its ReadFrom method, through which a copy would bypass Conn.Write.
type socket interface {
	net.Conn
	syscall.Conn
	CloseWrite() error
}

// A Conn is a client's connection. Only the goroutine that serves it may call its exported methods.
type Conn struct {
	socket
	table *Table

	// Linger says that the client may still be sending, so Close must discard its input before it closes the socket.
	Linger bool

	// allowance is how much longer the client may keep the server waiting. In a body or an answer,
	// each byte that moves adds to the allowance. So a very slow client times out as a silent client does.
	allowance time.Duration

	prompt      promptState
	hasAnswered bool

	// These fields are written under table.mu, since the table reads them to find a connection to close.
	phase Phase
	since time.Time // when the phase began
}

// Enter starts a phase, with that phase's whole timeout.
func (c *Conn) Enter(phase Phase) {
	switch phase {
	case Idle:
		c.allowance = c.table.timeouts.Idle
	case ReadingHeader:
		c.allowance = c.table.timeouts.Header
	default:
		c.allowance = c.table.timeouts.Stall
	}
	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	if phase == ReadingHeader {
		c.expectSlowStart(time.Since(c.since))
	}
	c.phase, c.since = phase, time.Now()
}

// Extend adds to the client's allowance. It is for a client that the server has kept waiting,
// since TCP's retransmission backoff can then delay the client's next bytes for as long again.
func (c *Conn) Extend(delay time.Duration) { c.allowance += delay }

// Read fails with [os.ErrDeadlineExceeded] once the client has used up its allowance.
func (c *Conn) Read(p []byte) (int, error) {
	c.promptIfHeldUp()
	for {
		start := time.Now()
		c.SetReadDeadline(start.Add(min(c.allowance, maxWait)))
		if c.phase != Idle && c.table.readsInterrupted.Load() {
			return 0, os.ErrDeadlineExceeded
		}
		n, err := c.socket.Read(p)
		c.charge(start, n)
		if !c.mayWaitAgain(err) {
			return n, err
		}
	}
}

// Write fails with [os.ErrDeadlineExceeded] once the client has used up its allowance.
func (c *Conn) Write(p []byte) (written int, err error) {
	written = c.beginWrite(p)
	for {
		start := time.Now()
		c.SetWriteDeadline(start.Add(min(c.allowance, maxWait)))
		n, err := c.socket.Write(p[written:])
		written += n
		c.charge(start, n)
		if c.mayWaitAgain(err) {
			continue
		}
		if err != nil {
			c.Linger = false // There is no answer left to protect.
		}
		return written, err
	}
}

// charge updates the allowance after a read or write that began at start and moved that many bytes.
func (c *Conn) charge(start time.Time, moved int) {
	c.allowance -= min(time.Since(start), maxWait)
	if c.phase >= StartingBody {
		earned := time.Duration(moved) * time.Second / protocol.MinBytesPerSecond
		c.allowance = max(c.allowance, min(c.allowance+earned, c.table.timeouts.Stall))
	}
}

func (c *Conn) mayWaitAgain(err error) bool {
	return err != nil && c.allowance > 0 && errors.Is(err, os.ErrDeadlineExceeded)
}

// Drop closes the socket, so that the goroutine that serves the connection stops writing. Any goroutine may call it.
func (c *Conn) Drop() { c.socket.Close() }

// HasLeft reports whether the client has closed its side, with nothing more to read.
func (c *Conn) HasLeft() bool {
	n, err := c.peek()
	return n == 0 && err == nil || err == syscall.ECONNRESET
}

// hasUnreadInput reports whether the client has sent bytes that the server has yet to read. Such a client is not silent.
func (c *Conn) hasUnreadInput() bool {
	n, _ := c.peek()
	return n > 0
}

// peek looks for one byte of input without taking it or waiting. Any goroutine may call it.
func (c *Conn) peek() (n int, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return 0, err
	}
	raw.Control(func(fd uintptr) { n, _, err = syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK) })
	return n, err
}

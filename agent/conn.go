package agent

import (
	"net"
	"sync"
	"syscall"
	"time"
)

// maxLinger bounds how long a refused upload is read and thrown away.
const maxLinger = 30 * time.Second

// A socket is a *net.TCPConn without its ReadFrom, by which a copy would go round conn.Write.
type socket interface {
	net.Conn
	syscall.Conn
	CloseWrite() error
}

// A conn is a client's connection. It times out slow transfers, and closes without a reset.
// Only the goroutine that serves it may use it, apart from the embedded socket.
type conn struct {
	socket
	table *connTable

	// allowance is how long the next read or write may block. Blocking spends it and moving
	// bytes earns it back, which catches a trickle as well as a stall.
	allowance time.Duration
	// linger is set when the client may still be sending, or must be seen to have its answer.
	linger bool

	// Guarded by table.mu.
	phase phase
	since time.Time
}

// paced runs one read or write within the connection's allowance.
func (c *conn) paced(setDeadline func(time.Time) error, transfer func() (int, error)) (int, error) {
	start := time.Now()
	if err := setDeadline(start.Add(c.allowance)); err != nil {
		return 0, err
	}
	n, err := transfer()
	earned := time.Duration(n) * time.Second / minBytesPerSecond
	c.allowance = min(c.allowance+earned-time.Since(start), c.table.stallTimeout)
	return n, err
}

func (c *conn) resetAllowance() { c.allowance = c.table.stallTimeout }

func (c *conn) Write(p []byte) (int, error) {
	n, err := c.paced(c.SetWriteDeadline, func() (int, error) { return c.socket.Write(p) })
	if err != nil {
		c.linger = false // there is no answer left to protect
	}
	return n, err
}

// Close first reads what a lingering client still sends. Closing with unread input would
// reset the connection, and the client would lose its answer.
func (c *conn) Close() error {
	if !c.table.remove(c) {
		return c.socket.Close()
	}
	go func() { // which needs far less stack than the request did
		defer c.table.doneLingering()
		defer c.socket.Close()
		c.CloseWrite()
		c.discardInput()
	}()
	return nil
}

// hasUnreadInput tells a client that the server is behind on from one that is silent.
// Any goroutine may call it.
func (c *conn) hasUnreadInput() (unread bool) {
	if raw, err := c.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) {
			n, _, _ := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
			unread = n > 0
		})
	}
	return unread
}

// discarded is one buffer for all connections. It is large so that one read empties a socket,
// which frees the kernel's memory fastest.
var discarded struct {
	sync.Mutex
	bytes [256 << 10]byte
}

// discardInput reads until the client closes, or for maxLinger.
func (c *conn) discardInput() {
	raw, err := c.SyscallConn()
	if err != nil || c.SetReadDeadline(time.Now().Add(maxLinger)) != nil {
		return
	}
	n := 0
	read := func(fd uintptr) (done bool) {
		discarded.Lock() // never held while waiting: the socket does not block
		defer discarded.Unlock()
		n, err = syscall.Read(int(fd), discarded.bytes[:])
		return err != syscall.EAGAIN
	}
	for raw.Read(read) == nil && (n > 0 || err == syscall.EINTR) {
	}
}

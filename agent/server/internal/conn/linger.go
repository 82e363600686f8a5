package conn

import (
	"sync"
	"syscall"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// uploadPause is the silence after which a client is taken to have sent everything.
const uploadPause = 500 * time.Millisecond

// Close closes the connection. If Linger is set, it first discards what the client still sends.
// Closing with unread input would reset the connection, and the client would lose its answer.
func (c *Conn) Close() error {
	if mayLinger := c.table.remove(c); !mayLinger {
		return c.socket.Close()
	}
	// Lingering on a new goroutine frees the large stack that the request grew.
	go func() {
		defer c.table.doneLingering()
		defer c.socket.Close()
		// QEMU's user-mode network resets a client that is still sending when this side closes.
		// So this side stays open until the client pauses. A client that waits for the end of the response soon pauses.
		end := time.Now().Add(protocol.LingerTimeout)
		if closed := c.discardInput(end, uploadPause); !closed {
			c.CloseWrite()
			c.discardInput(end, protocol.LingerTimeout)
		}
	}()
	return nil
}

// discarded is one buffer for all connections. It is large so that one read empties a socket,
// which frees the kernel's memory fastest.
var discarded struct {
	sync.Mutex
	bytes [256 << 10]byte
}

// discardInput reads until the client closes, or sends nothing for the duration silence, or the time end has come.
func (c *Conn) discardInput(end time.Time, silence time.Duration) (closed bool) {
	raw, err := c.SyscallConn()
	if err != nil {
		return true
	}
	// The runtime calls readOnce when there may be input, and waits for more while readOnce returns false.
	readOnce := func(fd uintptr) bool {
		discarded.Lock() // The socket does not block, so nobody waits while holding the lock.
		defer discarded.Unlock()
		n, err := syscall.Read(int(fd), discarded.bytes[:])
		closed = n <= 0 && err != syscall.EAGAIN && err != syscall.EINTR
		return err != syscall.EAGAIN
	}
	for !closed && time.Now().Before(end) {
		c.SetReadDeadline(time.Now().Add(min(silence, time.Until(end))))
		if raw.Read(readOnce) != nil {
			break
		}
	}
	return closed
}

package conn

import (
	"sync"
	"syscall"
	"time"
)

// maxLinger bounds how long a refused upload is read and thrown away.
const maxLinger = 30 * time.Second

// Close first reads what a lingering client still sends. Closing with unread input would
// reset the connection, and the client would lose its answer.
func (c *Conn) Close() error {
	if mayLinger := c.table.remove(c); !mayLinger {
		return c.socket.Close()
	}
	// A new goroutine lets go of the large stack that the request grew.
	go func() {
		defer c.table.doneLingering()
		defer c.socket.Close()
		c.CloseWrite()
		c.discardInput()
	}()
	return nil
}

// discarded is one buffer for all connections. It is large so that one read empties a socket,
// which frees the kernel's memory fastest.
var discarded struct {
	sync.Mutex
	bytes [256 << 10]byte
}

// discardInput reads until the client closes, or for maxLinger.
func (c *Conn) discardInput() {
	raw, err := c.SyscallConn()
	if err != nil {
		return
	}
	c.SetReadDeadline(time.Now().Add(maxLinger))
	// The runtime calls this function each time that there is input, until it returns true.
	raw.Read(func(fd uintptr) (finished bool) {
		for {
			discarded.Lock() // The socket does not block, so nobody waits while holding the lock.
			n, err := syscall.Read(int(fd), discarded.bytes[:])
			discarded.Unlock()
			if n <= 0 && err != syscall.EINTR {
				return err != syscall.EAGAIN
			}
		}
	})
}

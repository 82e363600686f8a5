package agent

import (
	"context"
	"net"
	"os"
	"strings"
	"syscall"
)

func listen(addr string) (*net.TCPListener, error) {
	// Dead peers are found by the timeouts, so TCP keep-alive would only cost system calls.
	config := net.ListenConfig{KeepAlive: -1}
	config.SetMultipathTCP(false)
	network := "tcp"
	if strings.HasPrefix(addr, "0.0.0.0:") {
		network = "tcp4" // or Go probes for IPv6 and listens there too
	}
	ln, err := config.Listen(context.Background(), network, addr)
	if err != nil {
		return nil, err
	}
	return ln.(*net.TCPListener), nil
}

func onNanos() bool {
	_, set := os.LookupEnv("NANOS_VERSION") // by ops
	return set
}

// A backlog sizes the listener's queue to the uploads that the guest still has memory for.
//
// Nanos buffers up to 320 KB for each connection that is uploading, accepted or not, out of the
// same memory as the heap. No option bounds that. But a connection that finds the queue full
// costs nothing: the kernel drops or resets it.
type backlog struct {
	listener syscall.RawConn // nil outside Nanos
	uploads  int
	size     int
	// Clients that do not scale their window, as behind QEMU's user-mode network, fill far less.
	seenAny, seenScaled bool
}

func newBacklog(ln *net.TCPListener, uploads int) backlog {
	b := backlog{uploads: uploads}
	if onNanos() {
		b.listener, _ = ln.SyscallConn()
	}
	b.fit(0)
	return b
}

// note learns from a new connection what kind of network the guest is on.
func (b *backlog) note(c syscall.Conn) {
	if b.listener != nil && !b.seenScaled {
		b.seenAny, b.seenScaled = true, scalesWindow(c)
	}
}

// fit resizes the queue for that many open connections, any of which may start an upload.
func (b *backlog) fit(open int) {
	const step = 8 // so that light use makes no system calls, and health checks still get in
	uploads := b.uploads
	if b.seenAny && !b.seenScaled {
		uploads *= 2
	}
	size := max(step, uploads-open/step*step)
	if b.listener != nil && size != b.size {
		b.size = size
		b.listener.Control(func(fd uintptr) { syscall.Listen(int(fd), size) })
	}
}

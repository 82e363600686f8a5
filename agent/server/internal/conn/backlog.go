package conn

import (
	"net"
	"syscall"
)

// backlogStep is the shortest queue, so that health checks always get in. The queue is resized
// only in steps of this many connections, so that light use makes no system calls.
const backlogStep = 8

// A backlog sizes the listener's accept queue to the uploads that the guest still has memory for.
//
// Nanos buffers up to 320 KB for each connection that is uploading, accepted or not, out of the
// same memory as the heap. No socket option bounds that buffer. But a connection that finds the queue full
// costs nothing: the kernel drops or resets it.
type backlog struct {
	listener syscall.RawConn // nil outside Nanos
	uploads  int             // how many uploading connections the kernel has memory for
	size     int             // the queue's present length

	// Clients that do not scale their TCP window, as behind QEMU's user-mode network, fill far less of that buffer.
	// These fields say whether any client has connected, and whether any has scaled its window.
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

// learnFrom notes what a new connection says about the network that the guest is on.
func (b *backlog) learnFrom(c syscall.Conn) {
	if b.listener != nil && !b.seenScaled {
		b.seenAny, b.seenScaled = true, scalesWindow(c)
	}
}

// onUserNetwork reports whether this is a Nanos guest whose clients all come through QEMU's user-mode network.
func (b *backlog) onUserNetwork() bool { return b.seenAny && !b.seenScaled }

// fit resizes the queue for that many open connections, any of which may start an upload.
func (b *backlog) fit(open int) {
	uploads := b.uploads
	if b.onUserNetwork() {
		uploads *= 2
	}
	openInSteps := open - open%backlogStep
	size := max(uploads-openInSteps, backlogStep)
	if b.listener != nil && size != b.size {
		b.size = size
		b.listener.Control(func(fd uintptr) { syscall.Listen(int(fd), size) })
	}
}

package proxy

import (
	"context"
	"net/http"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

// An Upstream is a pool of connections to one run of a guest.
type Upstream struct {
	addr      string
	transport *http.Transport
}

// NewUpstream returns the upstream of a guest whose port QEMU forwards from addr.
func NewUpstream(addr string) *Upstream {
	return &Upstream{addr, &http.Transport{
		DialContext:         qemu.Dial,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 1024, // The proxy's queues are the real bound.
		// This is shorter than any server's idle timeout, so that no request is sent on a connection that is being closed.
		IdleConnTimeout: time.Second,
	}}
}

// Close closes the connections that are not in use, so that the guest need not wait for them as it drains.
func (u *Upstream) Close() { u.transport.CloseIdleConnections() }

// Use makes an Upstream a [Guest] that is always running.
func (u *Upstream) Use(context.Context, bool) (*Upstream, func(), error) { return u, func() {}, nil }

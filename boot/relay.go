package boot

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const (
	// redial is how soon to try again when QEMU's queue is full. TCP itself would wait a second.
	redial = 10 * time.Millisecond
	// flushTimeout is how long clients get to take their last answers once QEMU has ended.
	flushTimeout = 200 * time.Millisecond
)

// A relay owns the user's port, and passes its connections to QEMU one at a time. QEMU listens
// with a backlog of one, so of 64 clients that connect to it at once, most are reset.
type relay struct {
	listener     net.Listener
	stallTimeout time.Duration
	pumps        sync.WaitGroup
	places       chan struct{} // one taken for each connection that the guest has not closed
}

func listen(host string, port int) (*relay, error) {
	network := "tcp"
	if host == "0.0.0.0" {
		network = "tcp4" // Otherwise Go listens on every IPv6 address too.
	}
	listener, err := net.Listen(network, net.JoinHostPort(host, strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("port %d is already in use on %s: choose another with --port or --addr", port, host)
	}
	return &relay{listener: listener, stallTimeout: 10 * time.Second}, err
}

// forwardTo passes on up to limit connections at a time. The others wait in the
// host's backlog, which is far longer than the guest's.
func (r *relay) forwardTo(addr string, limit int) {
	r.places = make(chan struct{}, limit)
	r.pumps.Go(func() {
		for {
			client, err := r.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil {
				// Accept fails when descriptors run out, which is temporary.
				time.Sleep(redial)
				continue
			}
			r.places <- struct{}{}
			if guest, err := dial(addr); err == nil {
				r.pumps.Go(func() { r.join(client.(*net.TCPConn), guest.(*net.TCPConn)) })
			} else {
				r.releasePlace()
				client.Close()
			}
		}
	})
}

func (r *relay) releasePlace() { <-r.places }

func dial(addr string) (net.Conn, error) {
	for {
		conn, err := net.DialTimeout("tcp", addr, redial)
		if netErr, ok := errors.AsType[net.Error](err); !ok || !netErr.Timeout() {
			return conn, err
		}
	}
}

// join copies both ways until the guest has closed, and the client has too or has had time to.
func (r *relay) join(client, guest *net.TCPConn) {
	// lingerTimeout outlasts the agent's own wait for a refused upload to end.
	const lingerTimeout = time.Minute
	defer client.Close()
	defer guest.Close()
	uploaded := make(chan struct{})
	go func() {
		defer close(uploaded)
		io.Copy(guest, client)
		guest.CloseWrite()
	}()
	_, err := io.Copy(timedWriter{client, r.stallTimeout}, guest)
	r.releasePlace()
	if err != nil {
		return
	}
	client.CloseWrite()
	client.SetReadDeadline(time.Now().Add(lingerTimeout))
	<-uploaded
}

// A timedWriter gives up on a client that has stopped reading, which would keep its place for ever.
type timedWriter struct {
	conn    net.Conn
	timeout time.Duration
}

func (w timedWriter) Write(p []byte) (int, error) {
	w.conn.SetWriteDeadline(time.Now().Add(w.timeout))
	return w.conn.Write(p)
}

// close frees the port, and waits briefly for answers that are still on their way.
func (r *relay) close() {
	r.listener.Close()
	flushed := make(chan struct{})
	go func() {
		r.pumps.Wait()
		close(flushed)
	}()
	select {
	case <-flushed:
	case <-time.After(flushTimeout):
	}
}

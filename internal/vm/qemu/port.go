package qemu

import (
	"context"
	"net"
	"os"
	"strconv"
	"sync"
	"time"
)

// FreePort returns port if it is free on 127.0.0.1, or any free port for 0.
func FreePort(port int) (int, error) {
	ln, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return 0, err
	}
	defer ln.Close()
	return ln.Addr().(*net.TCPAddr).Port, nil
}

// redialAfter is how soon to try again when QEMU's accept queue is full. TCP itself would wait a second.
const redialAfter = 20 * time.Millisecond

var dialing sync.Mutex

// Dial connects to a port that QEMU forwards. QEMU listens with a backlog of one, and resets
// clients that connect at the same instant, so Dial makes one connection at a time.
func Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	for {
		dialing.Lock()
		conn, err := net.DialTimeout(network, addr, redialAfter)
		dialing.Unlock()
		if !os.IsTimeout(err) || ctx.Err() != nil {
			return conn, err
		}
	}
}

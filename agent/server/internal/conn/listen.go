package conn

import (
	"context"
	"net"
	"strings"
)

// Listen listens on a TCP address, with as few system calls as possible, since each slows the guest's boot.
func Listen(addr string) (*net.TCPListener, error) {
	// The timeouts find dead clients, so TCP keep-alive is not needed.
	config := net.ListenConfig{KeepAlive: -1}
	config.SetMultipathTCP(false)
	network := "tcp"
	if port, everywhere := strings.CutPrefix(addr, "0.0.0.0:"); everywhere {
		// With "tcp", Go would probe for IPv6 and listen there too. With a host, it would run its resolver.
		network, addr = "tcp4", ":"+port
	}
	ln, err := config.Listen(context.Background(), network, addr)
	if err != nil {
		return nil, err
	}
	return ln.(*net.TCPListener), nil
}

//go:build !linux

package proxy

import "net"

// ignoreNewClients can only close the listener here, which resets a client that connects at that instant.
func ignoreNewClients(listener *net.TCPListener) { listener.Close() }

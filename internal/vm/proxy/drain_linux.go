package proxy

import (
	"math"
	"net"

	"golang.org/x/sys/unix"
)

// ignoreNewClients has the kernel drop each packet that asks for a new connection. Such a client
// asks again a second later, and by then is refused outright, so it knows that nothing was sent.
func ignoreNewClients(listener *net.TCPListener) {
	const tcpFlagsOffset, ackFlag, keepAll, drop = 13, 0x10, math.MaxUint32, 0
	// Only a connection's first packet lacks the ACK flag.
	program := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: tcpFlagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: ackFlag, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: keepAll},
		{Code: unix.BPF_RET | unix.BPF_K, K: drop},
	}
	if raw, err := listener.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) {
			unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})
		})
	}
}

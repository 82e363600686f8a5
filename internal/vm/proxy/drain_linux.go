package proxy

import (
	"math"
	"net"

	"golang.org/x/sys/unix"
)

// ignoreNewClients attaches a BPF filter that drops each SYN packet. The client sends its SYN again a
// second later, when the port is closed, and the refused connection tells it that no request was sent.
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

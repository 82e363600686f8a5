package agent

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// scalesWindow reports whether the connection's peer may send more than 64 KiB unread.
func scalesWindow(c syscall.Conn) bool {
	const optionWindowScale = 4
	scales := true
	if raw, err := c.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) {
			info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO)
			scales = err != nil || info.Options&optionWindowScale != 0
		})
	}
	return scales
}

func freeMemory() uint64 {
	var system syscall.Sysinfo_t
	syscall.Sysinfo(&system)
	return uint64(system.Freeram) * uint64(system.Unit)
}

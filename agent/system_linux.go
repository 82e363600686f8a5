package agent

import (
	"math"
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

// freeMemory returns the guest's. On Linux the figure means little, since the page cache takes what is free.
func freeMemory() uint64 {
	if !onNanos() {
		return math.MaxUint64
	}
	var system syscall.Sysinfo_t
	syscall.Sysinfo(&system)
	return uint64(system.Freeram) * uint64(system.Unit)
}

package conn

import (
	"math"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// onNanos reports whether this is a Nanos guest, by a variable that ops puts in every image.
func onNanos() bool {
	_, set := os.LookupEnv("NANOS_VERSION")
	return set
}

// scalesWindow reports whether the connection uses TCP window scaling, so that its peer may send more than 64 KiB unread.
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

// FreeMemory returns the bytes that the guest has left for the heap and for socket buffers.
// On Linux there is no such bound, since the page cache gives way.
func FreeMemory() uint64 {
	if !onNanos() {
		return math.MaxUint64
	}
	var system syscall.Sysinfo_t
	syscall.Sysinfo(&system)
	return uint64(system.Freeram) * uint64(system.Unit)
}

package restore

import (
	"crypto/rand"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// Nanos returns the real machine. Outside a Nanos guest, it is never one for a snapshot.
func Nanos() Machine {
	return Machine{IsForSnapshot: hasSnapshotMAC, Reseed: reseed, SetClock: setClock}
}

func hasSnapshotMAC() bool {
	if _, isNanos := os.LookupEnv("NANOS_VERSION"); !isNanos {
		return false
	}
	cards, _ := net.Interfaces() // A guest that cannot tell is not parked, and so boots cold.
	return slices.ContainsFunc(cards, func(card net.Interface) bool { return card.HardwareAddr.String() == protocol.SnapshotMAC })
}

// reseed reads just over 64 KiB of random bytes. Nanos takes a new key after that many, and has no call that asks for one.
func reseed() error {
	// The buffer is small and used again, because the host must copy each page that a restored guest writes to.
	const reseedBytes = 64<<10 + 1
	var buffer [4 << 10]byte
	for left := reseedBytes; left > 0; left -= len(buffer) {
		if _, err := rand.Read(buffer[:min(left, len(buffer))]); err != nil {
			return err
		}
	}
	return nil
}

func setClock(now time.Time) error {
	value := syscall.NsecToTimeval(now.UnixNano())
	return os.NewSyscallError("settimeofday", syscall.Settimeofday(&value))
}

//go:build !linux

package conn

import (
	"math"
	"syscall"
)

func onNanos() bool { return false }

func scalesWindow(syscall.Conn) bool { return true }

// FreeMemory has no bound outside Nanos.
func FreeMemory() uint64 { return math.MaxUint64 }

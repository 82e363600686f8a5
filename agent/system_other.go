//go:build !linux

package agent

import (
	"math"
	"syscall"
)

func scalesWindow(syscall.Conn) bool { return true }

func freeMemory() uint64 { return math.MaxUint64 }

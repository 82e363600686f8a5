package qemu

import (
	"os"
	"runtime"

	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
)

// Hardware returns the accelerator that this host offers guests of an architecture, or "tcg" if there
// is none. Hardware runs only guests of the host's own architecture.
func Hardware(guest arch.Arch) string {
	switch runtime.GOOS + "/" + runtime.GOARCH {
	case "darwin/" + string(guest):
		return "hvf"
	case "linux/" + string(guest):
		if device, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0); err == nil {
			device.Close()
			return "kvm"
		}
	}
	return "tcg"
}

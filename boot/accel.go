package boot

import (
	"os"
	"runtime"
)

// An Accel is how QEMU runs the guest's code.
type Accel string

const (
	Auto Accel = "auto" // hardware if it runs the guest, else TCG
	KVM  Accel = "kvm"
	HVF  Accel = "hvf"
	TCG  Accel = "tcg" // emulation
)

// Hardware returns the accelerator that this host offers an x86-64 guest, or TCG if there is none.
func Hardware() Accel {
	switch runtime.GOOS + "/" + runtime.GOARCH {
	case "darwin/amd64":
		return HVF
	case "linux/amd64":
		if device, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0); err == nil {
			device.Close()
			return KVM
		}
	}
	return TCG
}

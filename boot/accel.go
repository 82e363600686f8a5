package boot

import (
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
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
func Hardware() Accel { return Accel(qemu.Hardware(arch.AMD64)) }

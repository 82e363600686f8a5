package boot

// An Accel is how QEMU runs the guest's code.
type Accel string

const (
	Auto Accel = "auto" // hardware if it runs the guest, else TCG
	KVM  Accel = "kvm"
	HVF  Accel = "hvf"
	TCG  Accel = "tcg" // emulation
)

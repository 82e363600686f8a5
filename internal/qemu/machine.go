package qemu

import (
	"fmt"
	"slices"
	"strconv"
)

const (
	// MachineType has no PCI bus and next to no firmware, so there is little to run before the kernel.
	MachineType = "microvm"
	// driveID is the name that Nomad's driver gives the image, so that one list of arguments serves both.
	driveID = "image0"
)

// CPUFor returns the CPU model to use with an accelerator. Hardware runs the host's own fastest.
// Emulating the newer instructions takes longer than Go's plain code for the same work.
func CPUFor(accelerator string) string {
	if accelerator == "tcg" {
		return "qemu64,+rdrand"
	}
	return "host"
}

// A Machine is the VM that an image runs in, under `summarizer boot` and under Nomad.
type Machine struct {
	VCPU, MemoryMiB int
	CPU             string // from [CPUFor]
	Kernel          string // its path
	HostAddr        string // where the host forwards GuestPort from
	GuestPort       int
}

// ArgsWith is [Machine.Args], with the arguments that Nomad's driver would add.
func (m Machine) ArgsWith(image, accelerator string) []string {
	return slices.Concat([]string{
		"-machine", "type=" + MachineType + ",accel=" + accelerator,
		"-drive", "file=" + Escape(image) + ",if=none,id=" + driveID,
	}, m.Args())
}

// Args defines the machine, apart from its type, accelerator, image file and console.
func (m Machine) Args() []string {
	return []string{
		"-nodefaults",
		"-no-user-config",
		// Nanos needs the RTC, and knows only the first IO-APIC and the modern virtio transport.
		"-machine", "rtc=on,ioapic2=off",
		"-global", "virtio-mmio.force-legacy=false",
		"-cpu", m.CPU,
		"-smp", strconv.Itoa(m.VCPU),
		"-m", fmt.Sprintf("%dM", m.MemoryMiB),

		"-kernel", m.Kernel,
		// QEMU must end with its guest. Nanos powers off through a register that microvm lacks,
		// which makes that a write to port 0, and a failure early in its boot writes to 0x501.
		"-device", "isa-debug-exit,iobase=0",
		"-device", "isa-debug-exit,iobase=0x501",
		"-no-reboot",

		"-set", "drive." + driveID + ".format=raw",
		"-set", "drive." + driveID + ".readonly=on",
		"-device", "virtio-blk-device,drive=" + driveID,

		"-netdev", fmt.Sprintf("user,id=net0,restrict=on,ipv6=off,hostfwd=tcp:%s-:%d", m.HostAddr, m.GuestPort),
		// With event indexes, Nanos can stop answering for good after many uploads at once have filled its receive ring.
		"-device", "virtio-net-device,netdev=net0,event_idx=off",
	}
}

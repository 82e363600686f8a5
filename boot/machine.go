package boot

import (
	"fmt"
	"strconv"

	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	// machineType has no PCI bus and next to no firmware, so there is little to run before the kernel.
	machineType = "microvm"
	// driveID is the name that Nomad's driver gives the image, so that one list of arguments serves both.
	driveID = "image0"
)

// machineArgs defines the machine, apart from its type, accelerator, image file and console.
// The guest's port is forwarded from the host's addr.
func machineArgs(m *manifest.Manifest, image, addr string) []string {
	return []string{
		"-nodefaults",
		"-no-user-config",
		// Nanos needs the RTC, and knows only the first IO-APIC and the modern virtio transport.
		"-machine", "rtc=on,ioapic2=off",
		"-global", "virtio-mmio.force-legacy=false",
		// Emulating the newer instructions takes longer than Go's plain code for the same work.
		"-cpu", "qemu64,+rdrand",
		"-smp", strconv.Itoa(m.Resources.VCPU),
		"-m", fmt.Sprintf("%dM", m.Resources.MemoryMiB),

		"-kernel", imagefile.Kernel(image),
		// QEMU must end with its guest. Nanos powers off through a register that microvm lacks,
		// which makes that a write to port 0, and a failure early in its boot writes to 0x501.
		"-device", "isa-debug-exit,iobase=0",
		"-device", "isa-debug-exit,iobase=0x501",
		"-no-reboot",

		"-set", "drive." + driveID + ".format=raw",
		"-set", "drive." + driveID + ".readonly=on",
		"-device", "virtio-blk-device,drive=" + driveID,

		"-netdev", fmt.Sprintf("user,id=net0,restrict=on,ipv6=off,hostfwd=tcp:%s-:%d", addr, m.Runtime.Port),
		"-device", "virtio-net-device,netdev=net0",
	}
}

// NomadJob returns a job that runs count copies of the image on the machine that [Start] uses.
func NomadJob(m *manifest.Manifest, image string, count int) (string, error) {
	return m.NomadJob(manifest.NomadTask{
		Image: image, Count: count, MachineType: machineType,
		Args: func(addr string) []string { return machineArgs(m, image, addr) },
	})
}

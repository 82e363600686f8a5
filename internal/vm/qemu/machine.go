package qemu

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
)

// driveID is the name that Nomad's driver gives the image, so that one list of arguments serves both.
const driveID = "image0"

// A Board is the part of a machine that depends on its architecture.
type Board struct {
	Emulator    tool.Tool
	MachineType string

	emulatedCPU   string // Hardware runs the host's own CPU instead.
	disk, network string // the devices, with any options that only this board needs
	entropy       string // the entropy device, or "" if the kernel takes its seeds from the CPU
	args          func(accelerator string) []string
}

// BoardFor returns the board that runs guests of an architecture.
func BoardFor(a arch.Arch) Board {
	if a == arch.ARM64 {
		return virt
	}
	return microVM
}

// microVM has no PCI bus and next to no firmware, so there is little to run before the kernel.
var microVM = Board{
	Emulator:    tool.QEMU,
	MachineType: "microvm",
	// Emulating the newer instructions takes longer than Go's plain code for the same work.
	emulatedCPU: "qemu64,+rdrand",
	disk:        "virtio-blk-device",
	network:     "virtio-net-device",
	args: func(string) []string {
		return []string{
			// Nanos needs the RTC, and knows only the first IO-APIC and the modern virtio transport.
			"-machine", "rtc=on,ioapic2=off",
			"-global", "virtio-mmio.force-legacy=false",
			// QEMU must end with its guest. Nanos powers off through a register that microvm lacks,
			// so the write goes to port 0. A failure early in the boot writes to port 0x501.
			"-device", "isa-debug-exit,iobase=0",
			"-device", "isa-debug-exit,iobase=0x501",
		}
	},
}

// virt has its devices on a PCI bus, since Nanos does not boot from its MMIO devices.
var virt = Board{
	Emulator:    tool.QEMUArm,
	MachineType: "virt",
	emulatedCPU: "cortex-a72",
	disk:        "virtio-blk-pci",
	network:     "virtio-net-pci,romfile=", // The card needs no boot ROM, and not every QEMU comes with the file.
	entropy:     "virtio-rng-pci",          // Without it, Nanos on arm64 seeds its randomness from the time of day.
	args: func(accelerator string) []string {
		switch accelerator {
		case "kvm":
			// KVM offers only the interrupt controllers that the host has, and many servers have
			// only version 3. Nanos runs on that version if the controller has no ITS.
			return []string{"-machine", "gic-version=host,its=off"}
		case "hvf":
			// ops uses version 2, which QEMU emulates. A newer QEMU would choose Apple's controller, which lacks that version.
			return []string{"-machine", "gic-version=2,kernel-irqchip=off"}
		}
		return []string{"-machine", "gic-version=2"}
	},
}

// A Machine is the VM that an image runs in, under `summarizer boot` and under Nomad.
type Machine struct {
	Arch            arch.Arch
	Accelerator     string // kvm, hvf or tcg
	VCPU, MemoryMiB int
	Kernel          string // the kernel's path
	HostAddr        string // where the host forwards GuestPort from
	GuestPort       int
	MAC             string // the network card's address; "" is QEMU's default
	// IsToBeSaved gives the guest only one key's worth of entropy. Nanos would fetch 64 KiB ahead, and every restored copy would use those same bytes.
	IsToBeSaved bool
}

// Command returns the command that boots an image on the machine.
// Its arguments are those that Nomad's driver would add, and then [Machine.Args].
func (m Machine) Command(image string) Command {
	return Command{Arch: m.Arch, Args: slices.Concat([]string{
		"-machine", "type=" + BoardFor(m.Arch).MachineType + ",accel=" + m.Accelerator,
		"-drive", "file=" + Escape(image) + ",if=none,id=" + driveID,
	}, m.Args())}
}

// Args defines the machine, apart from its type, accelerator, image file and console.
// The accelerator changes the values of some flags, and never the flags or their order.
func (m Machine) Args() []string {
	board, cpu := BoardFor(m.Arch), "host"
	if m.Accelerator == "tcg" {
		cpu = board.emulatedCPU
	}
	if m.MAC != "" {
		board.network += ",mac=" + m.MAC
	}
	args := slices.Concat(board.args(m.Accelerator), []string{
		"-nodefaults",
		"-no-user-config",
		"-cpu", cpu,
		"-smp", strconv.Itoa(m.VCPU),
		"-m", fmt.Sprintf("%dM", m.MemoryMiB),

		"-kernel", m.Kernel,
		"-no-reboot",

		"-set", "drive." + driveID + ".format=raw",
		"-set", "drive." + driveID + ".readonly=on",
		"-device", board.disk + ",drive=" + driveID,

		"-netdev", fmt.Sprintf("user,id=net0,restrict=on,ipv6=off,hostfwd=tcp:%s-:%d", m.HostAddr, m.GuestPort),
		// With event indexes, Nanos can stop answering for good after many uploads at once have filled its receive ring.
		"-device", board.network + ",netdev=net0,event_idx=off",
	})
	if board.entropy == "" {
		return args
	}
	if m.IsToBeSaved {
		board.entropy += ",max-bytes=32,period=2000000000" // The period is in milliseconds, and so never ends.
	}
	return append(args, "-device", board.entropy)
}

package manifest

import (
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/nomad"
)

// A NomadTask is what a job needs besides the manifest.
type NomadTask struct {
	Image       string // its path on the Nomad clients
	Count       int
	MachineType string
	// Args returns QEMU's arguments for a guest reached at the host's addr. They attach the drive image0.
	Args func(addr string) []string
}

// NomadJob returns a job in HCL for an x86-64 QEMU machine of the caller's own.
// For the machine that `summarizer boot` uses, call boot.NomadJob.
func (m *Manifest) NomadJob(task NomadTask) (string, error) {
	return nomad.Job{
		Name: m.Name, Version: m.Version, ReadyPath: m.Runtime.Ready, VCPU: m.Resources.VCPU, MemoryMiB: m.Resources.MemoryMiB,
		Image: task.Image, Count: task.Count, Arch: arch.AMD64, MachineType: task.MachineType, Args: task.Args(nomad.HostAddr),
	}.HCL()
}

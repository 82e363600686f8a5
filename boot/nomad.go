package boot

import (
	"github.com/unikernel-fabric/summarizer/internal/nomad"
	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// NomadJob returns a job that runs count copies of the image on the machine that [Start] uses.
func NomadJob(m *manifest.Manifest, image string, count int) (string, error) {
	return nomad.Job{
		Name: m.Name, Version: m.Version, ReadyPath: m.Runtime.Ready, VCPU: m.Resources.VCPU, MemoryMiB: m.Resources.MemoryMiB,
		Image: image, Count: count, MachineType: qemu.MachineType, Args: machineFor(m, image, nomad.HostAddr).Args(),
	}.HCL()
}

package boot

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/nomad"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// NomadJob returns a job that runs count copies of the image on the machine that [Start] uses.
// Every Nomad client must have the image at that path. If this host does not have the image too, the job is for amd64.
func NomadJob(m *manifest.Manifest, image string, count int) (string, error) {
	return nomadJob(m, imagefile.Arch(image), image, count).HCL()
}

// NomadJobFromURL is [NomadJob] for clients that download the image and its kernel from a folder on
// the web. They refuse files that differ from those at the local path image.
func NomadJobFromURL(m *manifest.Manifest, image, folderURL string, count int) (string, error) {
	kernel := imagefile.Kernel(image)
	if _, err := imagefile.Find(image); err != nil {
		return "", fmt.Errorf("the job needs the image's checksums, but %w", err)
	}
	if err := imagefile.Verify(image, image, kernel); err != nil {
		return "", err
	}
	// QEMU runs in the task's folder, and downloads go to local/ in it.
	const localImage = "local/agent.img"
	job := nomadJob(m, imagefile.Arch(image), localImage, count)
	for _, file := range []struct{ here, there string }{{image, localImage}, {kernel, imagefile.Kernel(localImage)}} {
		sum, err := imagefile.Sum(file.here)
		if err != nil {
			return "", err
		}
		source := strings.TrimRight(folderURL, "/") + "/" + url.PathEscape(filepath.Base(file.here))
		job.Downloads = append(job.Downloads, nomad.Download{URL: source, SHA256: sum, Path: file.there})
	}
	return job.HCL()
}

func nomadJob(m *manifest.Manifest, a arch.Arch, image string, count int) nomad.Job {
	return nomad.Job{
		Name: m.Name, Version: m.Version, ReadyPath: m.Runtime.Ready, VCPU: m.Resources.VCPU, MemoryMiB: m.Resources.MemoryMiB,
		Image: image, Count: count, Arch: a, MachineType: qemu.BoardFor(a).MachineType,
		Args:    machineFor(m, a, TCG, image, nomad.HostAddr).Args(),
		KVMArgs: machineFor(m, a, KVM, image, nomad.HostAddr).Args(),
	}
}

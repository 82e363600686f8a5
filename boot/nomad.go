package boot

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// NomadJob returns a job that runs count copies of the image on the machine that [Start] uses.
// Every Nomad client must have the image at that path. If this host does not have the image too, the job is for amd64.
func NomadJob(m *manifest.Manifest, image string, count int) (string, error) {
	return m.NomadJob(nomadTask(m, imagefile.Arch(image), image, count))
}

// NomadJobFromURL is [NomadJob] for clients that download the image and its kernel from a folder on
// the web. The clients refuse a download that differs from this host's file, which is at the path image.
func NomadJobFromURL(m *manifest.Manifest, image, folderURL string, count int) (string, error) {
	kernel := imagefile.Kernel(image)
	if _, err := imagefile.Find(image); err != nil {
		return "", fmt.Errorf("the job needs the image's checksums, but %w", err)
	}
	if err := imagefile.Verify(image, image, kernel); err != nil {
		return "", err
	}
	// QEMU runs in the task's folder, and downloads go to that folder's local/.
	const clientImage = "local/agent.img"
	task := nomadTask(m, imagefile.Arch(image), clientImage, count)
	for _, file := range []struct{ onHost, onClient string }{{image, clientImage}, {kernel, imagefile.Kernel(clientImage)}} {
		sum, err := imagefile.Sum(file.onHost)
		if err != nil {
			return "", err
		}
		source := strings.TrimRight(folderURL, "/") + "/" + url.PathEscape(filepath.Base(file.onHost))
		task.Downloads = append(task.Downloads, manifest.NomadDownload{URL: source, SHA256: sum, Path: file.onClient})
	}
	return m.NomadJob(task)
}

func nomadTask(m *manifest.Manifest, a arch.Arch, image string, count int) manifest.NomadTask {
	return manifest.NomadTask{
		Image: image, Count: count, ARM64: a == arch.ARM64, MachineType: qemu.BoardFor(a).MachineType,
		Args:    func(addr string) []string { return machineFor(m, a, TCG, image, addr).Args() },
		KVMArgs: func(addr string) []string { return machineFor(m, a, KVM, image, addr).Args() },
	}
}

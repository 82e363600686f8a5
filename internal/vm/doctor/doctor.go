// Package doctor looks for the tools and files that building and booting an image, and reading documents, need.
package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// A Finding says whether one tool or file is there.
type Finding struct {
	Name, NeededFor string
	Found           bool
	Detail          string // what was found, or how to get what is missing
}

// Examine returns the findings for the image at a path, whose guest program for each architecture is at guestPath.
// They are for the image's architecture, or for the host's if there is no image.
func Examine(ctx context.Context, image string, guestPath func(arch.Arch) (string, error)) []Finding {
	ops := findTool(tool.Ops, "image")
	switch version, tooOld := tool.CheckOps(ctx); {
	case tooOld != nil:
		ops.Found, ops.Detail = false, tooOld.Error()
	case version != "":
		ops.Detail += ": " + version
	case ops.Found:
		ops.Detail += ": it states no version; " + tool.OldestOps + " or later is needed"
	}
	built, guestArch := findImage(image)
	emulator := findTool(qemu.BoardFor(guestArch).Emulator, "boot")
	if version, err := qemu.Version(guestArch); err == nil {
		emulator.Detail += ": " + version
	}
	guest, _ := guestPath(guestArch)
	opsHome, _ := tool.OpsHome()
	return []Finding{
		ops,
		findFile("Nanos "+manifest.NanosVersion, tool.NanosKernel(opsHome, manifest.NanosVersion, guestArch), "ops downloads it for the first image"),
		findFile("guest", guest, "make build, or make install, puts "+filepath.Base(guest)+" beside this command"),
		emulator, built, findAccelerator(guestArch),
		findTool(tool.Nomad, "running the job"),
		findConverter(ctx, tool.PDFToText, "PDF"),
		findConverter(ctx, tool.Pandoc, "EPUB, ODT, RTF"),
	}
}

// findImage also returns the architecture that the findings are for.
func findImage(path string) (Finding, arch.Arch) {
	if _, err := imagefile.Find(path); err != nil {
		return Finding{"image", "boot", false, fmt.Sprintf("%v (--arch %s suits this host)", err, arch.ForHost())}, arch.ForHost()
	}
	guestArch := imagefile.Arch(path)
	return Finding{"image", "boot", true, fmt.Sprintf("%s: %s", path, guestArch)}, guestArch
}

func findAccelerator(guestArch arch.Arch) Finding {
	if hardware := qemu.Hardware(guestArch); hardware != "tcg" {
		return Finding{"accelerator", "speed", true, hardware + " is present; boot falls back to emulation if it does not run the guest"}
	}
	detail := "none: the guest is emulated, which works but is slower"
	if guestArch != arch.ForHost() {
		detail += fmt.Sprintf("; hardware can run only an image built with --arch %s", arch.ForHost())
	}
	return Finding{"accelerator", "speed", false, detail}
}

func findTool(t tool.Tool, neededFor string) Finding {
	path, err := t.Find()
	if err != nil {
		return Finding{t.Name, neededFor, false, t.Install()}
	}
	return Finding{t.Name, neededFor, true, path}
}

func findConverter(ctx context.Context, t tool.Tool, neededFor string) Finding {
	finding := findTool(t, neededFor)
	if version, tooOld := t.CheckVersion(ctx); tooOld != nil {
		finding.Found, finding.Detail = false, tooOld.Error()
	} else if version != "" {
		finding.Detail += ": " + version
	}
	return finding
}

func findFile(name, path, remedy string) Finding {
	if _, err := os.Stat(path); err != nil {
		return Finding{name, "image", false, remedy}
	}
	return Finding{name, "image", true, path}
}

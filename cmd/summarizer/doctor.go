package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// A finding is one line of the doctor's report.
type finding struct {
	name, neededBy string
	found          bool
	detail         string // what was found, or how to install what is missing
}

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Report what is installed, what is missing and how to get it",
		Example: "  summarizer doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, f := range examine(cmd.Context()) {
				status := "missing"
				if f.found {
					status = "ok"
				}
				fmt.Fprintf(table, "%s\t%s\tfor %s\t%s\n", status, f.name, f.neededBy, f.detail)
			}
			fmt.Fprintln(table, "\nsummarize, ask, compose, digest, serve, mcp and manifest need none of these.")
			return table.Flush()
		},
	}
}

func examine(ctx context.Context) []finding {
	ops := findTool(tool.Ops, "image")
	switch version, tooOld := tool.CheckOps(ctx); {
	case tooOld != nil:
		ops.found, ops.detail = false, tooOld.Error()
	case version != "":
		ops.detail += ": " + version
	case ops.found:
		ops.detail += ": it states no version; " + tool.OldestOps + " or later is needed"
	}
	built, guestArch := findImage()
	emulator := findTool(qemu.BoardFor(guestArch).Emulator, "boot")
	if version, err := qemu.Version(guestArch); err == nil {
		emulator.detail += ": " + version
	}
	guest, _ := builtInGuest(guestArch)
	opsHome, _ := tool.OpsHome()
	return []finding{
		ops,
		findFile("Nanos "+manifest.NanosVersion, tool.NanosKernel(opsHome, manifest.NanosVersion, guestArch), "ops downloads it for the first image"),
		findFile("guest", guest, "make build, or make install, puts "+filepath.Base(guest)+" beside this command"),
		emulator, built, findAccelerator(guestArch),
		findTool(tool.Nomad, "running the job"),
	}
}

// findImage also returns the architecture that the report is for: the image's, or the host's if there is no image.
func findImage() (finding, arch.Arch) {
	path := imagefile.FindDefault(builtInManifest().Name)
	if _, err := imagefile.Find(path); err != nil {
		return finding{"image", "boot", false, fmt.Sprintf("%v (--arch %s suits this host)", err, arch.ForHost())}, arch.ForHost()
	}
	guestArch := imagefile.Arch(path)
	return finding{"image", "boot", true, fmt.Sprintf("%s: %s", path, guestArch)}, guestArch
}

func findAccelerator(guestArch arch.Arch) finding {
	if hardware := qemu.Hardware(guestArch); hardware != string(boot.TCG) {
		return finding{"accelerator", "speed", true, hardware + " is present; boot falls back to emulation if it does not run the guest"}
	}
	detail := "none: the guest is emulated, which works but is slower"
	if guestArch != arch.ForHost() {
		detail += fmt.Sprintf("; hardware can run only an image built with --arch %s", arch.ForHost())
	}
	return finding{"accelerator", "speed", false, detail}
}

func findTool(t tool.Tool, neededBy string) finding {
	path, err := t.Find()
	if err != nil {
		return finding{t.Name, neededBy, false, t.Install()}
	}
	return finding{t.Name, neededBy, true, path}
}

func findFile(name, path, remedy string) finding {
	if _, err := os.Stat(path); err != nil {
		return finding{name, "image", false, remedy}
	}
	return finding{name, "image", true, path}
}

package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/image"
	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// A finding is one line of the doctor's report.
type finding struct {
	name, neededBy string
	found          bool
	detail         string // what is there, or how to get it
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
	emulator := findTool(tool.QEMU, "boot")
	if version, err := qemu.Version(); err == nil {
		emulator.detail += ": " + version
	}
	accelerator := finding{"accelerator", "speed", false, "none: the guest is emulated, which works but is slower"}
	if hardware := boot.Hardware(); hardware != boot.TCG {
		accelerator.found, accelerator.detail = true, string(hardware)+" is present; boot falls back to emulation if it does not run the guest"
	}
	guest, _ := besideCommand(guestFile)
	kernel, _ := image.KernelPath()
	built := finding{"image", "boot", true, findDefaultImage(builtInManifest())}
	if _, err := imagefile.Find(built.detail); err != nil {
		built.found, built.detail = false, err.Error()
	}
	return []finding{
		ops,
		findFile("Nanos "+manifest.NanosVersion, kernel, "ops downloads it for the first image"),
		findFile("guest", guest, "make build, or make install, puts summarizer-agent beside this command"),
		emulator, built, accelerator,
		findTool(tool.Nomad, "running the job"),
	}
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

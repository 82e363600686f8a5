// Package image packages a static guest binary as a bootable Nanos image, by running ops.
package image

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/unikernel-fabric/summarizer/internal/atomicfile"
	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// Options says what to package, and where.
type Options struct {
	Agent    string // a static linux/amd64 executable
	Manifest *manifest.Manifest
	Out      string    // the image; its kernel goes beside it, with .kernel for .img
	Progress io.Writer // may be nil
}

// Build writes the image and its kernel. If it fails, the files that were there are untouched.
func Build(ctx context.Context, o Options) error {
	progress := cmp.Or(o.Progress, io.Discard)
	if info, err := os.Stat(o.Out); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: name the image file", o.Out)
	}
	guest, err := readGuest(o.Agent)
	if err != nil {
		return err
	}
	config, err := o.Manifest.OpsConfig()
	if err != nil {
		return err
	}
	fmt.Fprintf(progress, "packaging %s (%.1f MB) with ops and Nanos %s\n", o.Agent, float64(len(guest))/1e6, manifest.NanosVersion)
	disk, kernel, err := runOps(ctx, guest, config, progress)
	if err != nil {
		return err
	}
	if err := imagefile.CheckDisk(bytes.NewReader(disk), int64(len(disk))); err != nil {
		return fmt.Errorf("ops made a damaged image: %w", err)
	}
	return install(o.Out, disk, kernel)
}

// install writes both files in full before it replaces either.
func install(out string, disk, kernel []byte) error {
	newDisk, err := atomicfile.Stage(out, disk)
	if err != nil {
		return err
	}
	defer newDisk.Discard()
	if err := atomicfile.Write(imagefile.Kernel(out), kernel); err != nil {
		return err
	}
	return newDisk.Commit()
}

// Package image packages a static guest binary as a bootable Nanos image, by running ops.
package image

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/unikernel-fabric/summarizer/agent/token"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/ocilayout"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// Options says what to package, and where.
type Options struct {
	// Agent is a static Linux executable, or the folder of a Go main package, which is then compiled.
	Agent string
	// Arch is "amd64" or "arm64". If it is empty, an executable keeps its own, and a package is compiled for amd64.
	Arch     string
	Manifest *manifest.Manifest
	Out      string // the disk, NAME.img; NAME.kernel, NAME.yaml and NAME.sha256 go beside it
	// OCI, unless it is empty, is a folder for the image as an OCI layout too. That one always uses DHCP.
	OCI      string
	Progress io.Writer // may be nil
	Settings *Settings // may be nil
}

// Build writes the image with its kernel, manifest and checksums. If it fails, the files that were
// there are untouched. It refuses a guest that was built with another manifest, and one that ignores
// its token. It writes a warning to Progress if the guest will start slowly or not at all.
func Build(ctx context.Context, o Options) error {
	progress := cmp.Or(o.Progress, io.Discard)
	if info, err := os.Stat(o.Out); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: name the image file", o.Out)
	}
	if err := ocilayout.CheckPlace(o.OCI); o.OCI != "" && err != nil {
		return err
	}
	settings := *cmp.Or(o.Settings, &Settings{})
	if err := settings.check(); err != nil {
		return err
	}
	if _, err := arch.Parse(o.Arch); o.Arch != "" && err != nil {
		return err
	}
	guest, err := loadGuest(ctx, o.Agent, arch.Arch(o.Arch), progress)
	if err != nil {
		return err
	}
	manifestText, err := o.Manifest.YAML()
	if err != nil {
		return err
	}
	warnings := guest.warnings()
	if warning, err := checkEmbeddedManifest(guest.program, manifestText); err != nil {
		return fmt.Errorf("%s %w", o.Agent, err)
	} else if warning != "" {
		warnings = append(warnings, warning)
	}
	for _, warning := range warnings {
		fmt.Fprintf(progress, "warning: %s %s\n", o.Agent, warning)
	}
	if err := checkManifestPlace(o.Out, slices.Concat(manifestText, []byte(settings.notes().Comments()))); err != nil {
		return err
	}
	fmt.Fprintf(progress, "packaging %s (%s, %.1f MB) with ops and Nanos %s\n", o.Agent, guest.arch, float64(len(guest.program))/1e6, manifest.NanosVersion)
	files, err := pack(ctx, guest, o.Manifest, settings, progress)
	if err != nil {
		return err
	}
	if settings.Env[token.Variable] != "" {
		if err := tryToken(ctx, guest, o.Manifest, files.Disk, files.Kernel); err != nil {
			return fmt.Errorf("%s was not seen to check %s, so its image could be open to anyone: %w", o.Agent, token.Variable, err)
		}
	}
	if o.OCI != "" {
		// KubeVirt needs DHCP and the Nomad job a fixed address, so each gets a disk of its own.
		forLayout := files
		if !settings.DHCP {
			settings.DHCP = true
			if forLayout, err = pack(ctx, guest, o.Manifest, settings, progress); err != nil {
				return err
			}
		}
		if err := writeLayout(o, guest, forLayout, settings); err != nil {
			return err
		}
	}
	return files.Install(o.Out)
}

// pack returns the files of the image of a guest with those settings.
func pack(ctx context.Context, g guest, m *manifest.Manifest, settings Settings, progress io.Writer) (files imagefile.Files, err error) {
	config, configErr := settings.opsConfig(m, startsInLoader(g.program))
	manifestText, err := m.YAML()
	if err := cmp.Or(configErr, err); err != nil {
		return files, err
	}
	files.Manifest = append(manifestText, settings.notes().Comments()...)
	if files.Disk, files.Kernel, err = runOps(ctx, g, config, settings.opsFlags(), progress); err != nil {
		return files, err
	}
	if err := imagefile.CheckDisk(bytes.NewReader(files.Disk), int64(len(files.Disk))); err != nil {
		return files, fmt.Errorf("ops made a damaged image: %w", err)
	}
	return files, nil
}

// checkManifestPlace refuses to put the image's manifest over a file that is not part of an image.
func checkManifestPlace(out string, manifestText []byte) error {
	existing, err := os.ReadFile(imagefile.Manifest(out))
	_, noChecksums := os.Stat(imagefile.Checksums(out))
	if err == nil && noChecksums != nil && !bytes.Equal(existing, manifestText) {
		return fmt.Errorf("the image's manifest would replace %s, which is another file: move it, or name the image otherwise", imagefile.Manifest(out))
	}
	return nil
}

// Package image packages a static guest binary as a bootable Nanos image, by running ops.
package image

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/unikernel-fabric/summarizer/agent/token"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// Options says what to package, and where.
type Options struct {
	// Agent is a static Linux executable, or the folder of a Go main package, which is then compiled.
	Agent string
	// Arch is "amd64" or "arm64". If it is empty, an executable keeps its own, and a package is compiled for amd64.
	Arch     string
	Manifest *manifest.Manifest
	Out      string    // the disk, NAME.img; NAME.kernel, NAME.yaml and NAME.sha256 go beside it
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
	config, configErr := settings.opsConfig(o.Manifest, startsInLoader(guest.program))
	manifestText = append(manifestText, settings.notes().Comments()...)
	if err := cmp.Or(configErr, checkManifestPlace(o.Out, manifestText)); err != nil {
		return err
	}
	fmt.Fprintf(progress, "packaging %s (%s, %.1f MB) with ops and Nanos %s\n", o.Agent, guest.arch, float64(len(guest.program))/1e6, manifest.NanosVersion)
	disk, kernel, err := runOps(ctx, guest, config, settings.opsFlags(), progress)
	if err != nil {
		return err
	}
	if err := imagefile.CheckDisk(bytes.NewReader(disk), int64(len(disk))); err != nil {
		return fmt.Errorf("ops made a damaged image: %w", err)
	}
	if settings.Env[token.Variable] != "" {
		if err := tryToken(ctx, guest, o.Manifest, disk, kernel); err != nil {
			return fmt.Errorf("%s was not seen to check %s, so its image could be open to anyone: %w", o.Agent, token.Variable, err)
		}
	}
	return install(o.Out, disk, kernel, manifestText)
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

// install writes all four files in full before it replaces any.
func install(out string, disk, kernel, manifestText []byte) error {
	type file struct {
		path string
		data []byte
	}
	files := []file{{out, disk}, {imagefile.Kernel(out), kernel}, {imagefile.Manifest(out), manifestText}}
	var checksums []byte
	for _, f := range files {
		checksums = append(checksums, imagefile.ChecksumLine(f.path, f.data)...)
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	var staged []*renameio.PendingFile
	for _, f := range append(files, file{imagefile.Checksums(out), checksums}) {
		pending, err := renameio.NewPendingFile(f.path, renameio.WithTempDir(filepath.Dir(out)), renameio.WithStaticPermissions(0o644))
		if err != nil {
			return err
		}
		defer pending.Cleanup()
		if _, err := pending.Write(f.data); err != nil {
			return err
		}
		staged = append(staged, pending)
	}
	for _, pending := range staged {
		if err := pending.CloseAtomicallyReplace(); err != nil {
			return err
		}
	}
	return nil
}

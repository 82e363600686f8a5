package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// This file finds the manifest and the image that a command means.

const manifestFile = "agent.yaml"

// readWith parses a manifest or a spec. It reads only enough of an oversize file for parse to refuse it.
func readWith(cmd *cobra.Command, path string, parse func(string, []byte) (*manifest.Manifest, error)) (*manifest.Manifest, error) {
	in, err := openInput(cmd, path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, manifest.MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	return parse(in.name, data)
}

// loadManifest returns the manifest at path. If that is empty, it takes ./agent.yaml, else the built-in one.
func loadManifest(cmd *cobra.Command, path string) (*manifest.Manifest, error) {
	if path != "" {
		return readWith(cmd, path, manifest.Parse)
	}
	if !exists(manifestFile) {
		return builtInManifest(), nil
	}
	return readWith(cmd, manifestFile, manifest.Parse)
}

func builtInManifest() *manifest.Manifest {
	m, err := manifest.Parse("the built-in manifest", agent.Manifest())
	if err != nil {
		panic(err) // It is generated, embedded and tested.
	}
	return m
}

func defaultImage(m *manifest.Manifest) string { return filepath.Join("dist", m.Name+".img") }

// imageFlags are the two flags of a command that runs an image.
type imageFlags struct{ image, manifest string }

func addImageFlags(cmd *cobra.Command) *imageFlags {
	var f imageFlags
	cmd.Flags().StringVar(&f.image, "image", "", "the image `file` (default: dist/NAME.img, with the manifest's name)")
	cmd.Flags().StringVar(&f.manifest, "manifest", "", "the manifest `file` (default: the image's own, else ./agent.yaml, else the built-in one)")
	return &f
}

// locate returns the image, and the manifest to run it with.
func (f *imageFlags) locate(cmd *cobra.Command) (image string, m *manifest.Manifest, err error) {
	image = f.image
	if image == "" || f.manifest != "" || !imagefile.HasManifest(image) {
		if m, err = loadManifest(cmd, f.manifest); err != nil {
			return "", nil, err
		}
	}
	if image == "" {
		image = findDefaultImage(m)
	}
	if f.manifest == "" && imagefile.HasManifest(image) {
		if err := imagefile.Verify(image, imagefile.Manifest(image)); err != nil {
			return "", nil, err
		}
		if m, err = readWith(cmd, imagefile.Manifest(image), manifest.Parse); err != nil {
			return "", nil, err
		}
	}
	if imagefile.Arch(image) == arch.AMD64 { // An arm64 guest starts in the least memory that a manifest may have.
		warnIfSmall(cmd, m)
	}
	return image, m, nil
}

func findDefaultImage(m *manifest.Manifest) string {
	// The first release gave every agent's image this name, and put no manifest beside it.
	const firstReleaseImage = "dist/summarizer.img"
	image := defaultImage(m)
	inArchive, _ := besideCommand(image)
	switch {
	case exists(image):
	case exists(firstReleaseImage) && !imagefile.HasManifest(firstReleaseImage):
		return firstReleaseImage
	case exists(inArchive):
		return inArchive
	}
	return image
}

func warnIfSmall(cmd *cobra.Command, m *manifest.Manifest) {
	if m.Resources.MemoryMiB < capacity.MinMicroVMMiB {
		cmd.PrintErrf("warning: %s has a memory_mib of %d, but `summarizer boot` and the Nomad job need about %d or more\n",
			m.Name, m.Resources.MemoryMiB, capacity.MinMicroVMMiB)
	}
}

// besideCommand returns the path of a file that is installed beside this command's real file.
func besideCommand(name string) (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Join(filepath.Dir(self), name), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

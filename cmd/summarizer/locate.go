package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/ocilayout"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const manifestFile = "agent.yaml"

// readWith parses a manifest or a spec. It reads only enough of an oversize file for parse to refuse it.
func readWith(cmd *cobra.Command, path string, parse func(string, []byte) (*manifest.Manifest, error)) (*manifest.Manifest, error) {
	in, err := docfile.Open(path, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, manifest.MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	return parse(in.Name, data)
}

// loadManifest returns the manifest at path. If path is empty, it takes ./agent.yaml, else the built-in one.
func loadManifest(cmd *cobra.Command, path string) (*manifest.Manifest, error) {
	if !isManifestAtHand(path) {
		return builtInManifest(), nil
	}
	return readWith(cmd, cmp.Or(path, manifestFile), manifest.Parse)
}

func isManifestAtHand(path string) bool {
	_, err := os.Lstat(manifestFile)
	return path != "" || !errors.Is(err, fs.ErrNotExist)
}

// checkBuiltInName refuses to deploy another agent's image with the built-in manifest, since it would take the summariser's place.
func checkBuiltInName(manifestPath, imageName string) error {
	if name := builtInManifest().Name; !isManifestAtHand(manifestPath) && imageName != name {
		return fmt.Errorf("the image is named %.100q, and the only manifest at hand is that of %s: run this in the agent's folder, or give --manifest", imageName, name)
	}
	return nil
}

func builtInManifest() *manifest.Manifest {
	m, err := manifest.Parse("the built-in manifest", agent.Manifest())
	if err != nil {
		panic(err) // The manifest is generated, embedded and tested.
	}
	return m
}

func defaultImage(m *manifest.Manifest) string { return imagefile.Default(m.Name) }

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
		image = imagefile.FindDefault(m.Name)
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

// unpackLayout replaces the OCI layout that --image names with its files. If a snapshot is to be kept, they go beside
// the layout, where an image's snapshot would. Otherwise they go in a temporary folder, which remove deletes.
func (f *imageFlags) unpackLayout(forSnapshot bool) (remove func(), err error) {
	files, err := ocilayout.Read(f.image)
	if err != nil {
		return nil, err
	}
	layout, _ := filepath.Abs(f.image)
	if f.image = filepath.Join(layout+".snapshot", "layout.img"); forSnapshot && files.Install(f.image) == nil {
		return func() {}, nil
	}
	dir, err := os.MkdirTemp("", "layout-")
	if err != nil {
		return nil, err
	}
	f.image, remove = filepath.Join(dir, "layout.img"), func() { os.RemoveAll(dir) }
	if err = files.Install(f.image); err != nil {
		remove()
	}
	return remove, err
}

func warnIfSmall(cmd *cobra.Command, m *manifest.Manifest) {
	if m.Resources.MemoryMiB < capacity.MinMicroVMMiB {
		cmd.PrintErrf("warning: %s has a memory_mib of %d, but `summarizer boot` and the Nomad job need about %d or more\n",
			m.Name, m.Resources.MemoryMiB, capacity.MinMicroVMMiB)
	}
}

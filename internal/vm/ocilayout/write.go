// Package ocilayout keeps an image in an OCI layout, which is the folder that tools copy to and from a registry.
// The layout has one image of one layer. That image is both a KubeVirt container disk and an ordinary container.
package ocilayout

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/google/renameio/v2"

	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// These are the files of the layer. KubeVirt takes the only file in /disk for the disk.
const (
	diskPath     = "disk/disk.img"
	kernelPath   = "agent/kernel"
	manifestPath = "agent/agent.yaml"
	programPath  = "agent/program"
	noticePath   = "agent/NOTICE"
)

const (
	// qemuUser is the user that KubeVirt reads the disk as. It is not root, so the container runs as that user too.
	qemuUser = 107
	// kernelLabel has the version of Nanos. It marks an image as one of ours.
	kernelLabel = "unikernel.nanos.version"
)

// An Image is all that goes into a layout. Equal images get equal digests.
type Image struct {
	imagefile.Files
	Program, Notice []byte
	Arch            arch.Arch
	Agent           *manifest.Manifest
	Env             []string // KEY=VALUE
	Revision        string
}

// CheckPlace returns an error unless dir is missing, empty, or a layout that holds nothing but an image of ours.
func CheckPlace(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	// A damaged layout may be replaced, since building it again is how to mend it.
	if _, err := withRoot(dir, onlyImage); err != nil && !errors.Is(err, errDamaged) {
		return fmt.Errorf("%s is not overwritten, since %w: name a new folder", dir, err)
	}
	return nil
}

// Write makes the image the one in the layout at dir. The index is replaced last and in one step, so a failure leaves the earlier image whole.
func Write(dir string, image Image) error {
	built, err := image.build()
	if err := cmp.Or(err, CheckPlace(dir)); err != nil {
		return err
	}
	index := mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: built, Descriptor: v1.Descriptor{
		Platform:    &v1.Platform{OS: "linux", Architecture: string(image.Arch)},
		Annotations: map[string]string{"org.opencontainers.image.ref.name": strings.ReplaceAll(image.Agent.Version, "+", "_")},
	}})
	indexText, indexErr := index.RawManifest()
	blobs, blobsErr := blobsOf(built)
	if err := cmp.Or(indexErr, blobsErr, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(dir, "oci-layout"), []byte(`{"imageLayoutVersion":"1.0.0"}`), 0o644); err != nil {
		return err
	}
	// The library would keep a damaged blob that is already there, and it does not replace the index in one step.
	for _, blob := range blobs {
		path := filepath.Join(dir, blobPath(digestOf(blob)))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), renameio.WriteFile(path, blob, 0o644)); err != nil {
			return err
		}
	}
	if err := renameio.WriteFile(filepath.Join(dir, "index.json"), indexText, 0o644); err != nil {
		return err
	}
	// What is left of the earlier image only takes room, so a failure to remove it does not fail the build.
	unused, _ := layout.Path(dir).GarbageCollect()
	for _, digest := range unused {
		layout.Path(dir).RemoveBlob(digest)
	}
	return nil
}

func blobsOf(image v1.Image) ([][]byte, error) {
	layers, err := image.Layers()
	if err != nil {
		return nil, err
	}
	compressed, err := layers[0].Compressed()
	if err != nil {
		return nil, err
	}
	defer compressed.Close()
	layer, layerErr := io.ReadAll(compressed)
	config, configErr := image.RawConfigFile()
	description, err := image.RawManifest()
	return [][]byte{layer, config, description}, cmp.Or(layerErr, configErr, err)
}

func (i Image) build() (v1.Image, error) {
	files, err := i.archive()
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(opener(files), tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: "linux", Architecture: string(i.Arch), RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + programPath}, Env: i.Env, User: fmt.Sprintf("%d:%[1]d", qemuUser),
			ExposedPorts: map[string]struct{}{fmt.Sprint(i.Agent.Runtime.Port, "/tcp"): {}},
			Labels:       map[string]string{kernelLabel: manifest.NanosVersion},
		},
	})
	if err != nil {
		return nil, err
	}
	if image, err = mutate.AppendLayers(image, layer); err != nil {
		return nil, err
	}
	const key = "org.opencontainers.image."
	return mutate.Annotations(image, map[string]string{
		key + "title": i.Agent.Name, key + "version": i.Agent.Version, key + "description": i.Agent.Description, key + "revision": i.Revision,
	}).(v1.Image), nil
}

// archive returns the layer as a tar file. It has no times, so that its digest depends on the files alone.
func (i Image) archive() ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, file := range []struct {
		tar.Header
		data []byte
	}{
		{tar.Header{Name: "disk/", Mode: 0o555, Uid: qemuUser, Gid: qemuUser}, nil},
		{tar.Header{Name: diskPath, Mode: 0o440, Uid: qemuUser, Gid: qemuUser}, i.Disk},
		{tar.Header{Name: "agent/", Mode: 0o755}, nil},
		{tar.Header{Name: kernelPath, Mode: 0o444}, i.Kernel},
		{tar.Header{Name: manifestPath, Mode: 0o444}, i.Manifest},
		{tar.Header{Name: programPath, Mode: 0o555}, i.Program},
		{tar.Header{Name: noticePath, Mode: 0o444}, i.Notice},
	} {
		file.Size = int64(len(file.data))
		if err := w.WriteHeader(&file.Header); err != nil {
			return nil, err
		}
		w.Write(file.data) // Close reports any failure.
	}
	err := w.Close()
	return archive.Bytes(), err
}

func opener(data []byte) tarball.Opener {
	return func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
}

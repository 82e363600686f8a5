package ocilayout

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

// maxBytes bounds each blob, and the layer once it is unpacked. An agent's image is some 30 MB.
const maxBytes = 512 << 20

var (
	errDamaged = errors.New("it is damaged")
	errNotOurs = errors.New("it holds something else than one image of `summarizer image --oci`")
)

// Read returns the files of the image in a layout. It checks every digest, and reads nothing outside dir.
func Read(dir string) (imagefile.Files, error) {
	files, err := withRoot(dir, readFiles)
	if err != nil {
		return files, fmt.Errorf("cannot use the layout %s, since %w", dir, err)
	}
	return files, nil
}

func withRoot[T any](dir string, read func(*os.Root) (T, error)) (none T, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return none, err
	}
	defer root.Close()
	return read(root)
}

// onlyImage returns the description of the layout's image, if that is one of ours and the only one.
func onlyImage(root *os.Root) (image v1.Manifest, err error) {
	if _, err := root.Stat("oci-layout"); err != nil {
		return image, errors.New("it is no OCI layout")
	}
	var index v1.IndexManifest
	var config v1.ConfigFile
	if err := readJSON(root, "index.json", nil, &index); err != nil {
		return image, err
	}
	if len(index.Manifests) != 1 || !index.Manifests[0].MediaType.IsImage() {
		return image, errNotOurs
	}
	if err := readJSON(root, blobPath(index.Manifests[0].Digest), &index.Manifests[0].Digest, &image); err != nil {
		return image, err
	}
	if err := readJSON(root, blobPath(image.Config.Digest), &image.Config.Digest, &config); err != nil {
		return image, err
	}
	if config.Config.Labels[kernelLabel] == "" || len(image.Layers) != 1 {
		return image, errNotOurs
	}
	return image, nil
}

func readFiles(root *os.Root) (files imagefile.Files, err error) {
	image, err := onlyImage(root)
	if err != nil {
		return files, err
	}
	blob, err := readFile(root, blobPath(image.Layers[0].Digest), &image.Layers[0].Digest)
	if err != nil {
		return files, err
	}
	layer, err := tarball.LayerFromOpener(opener(blob)) // A registry's tools may have compressed it anew.
	if err != nil {
		return files, fmt.Errorf("%w: %w", errDamaged, err)
	}
	archive, err := layer.Uncompressed()
	if err != nil {
		return files, fmt.Errorf("%w: %w", errDamaged, err)
	}
	defer archive.Close()
	return unpack(io.LimitReader(archive, maxBytes))
}

// unpack takes the three files from a tar file. No name in that file is ever used as a path.
func unpack(archive io.Reader) (files imagefile.Files, err error) {
	wanted := map[string]*[]byte{diskPath: &files.Disk, kernelPath: &files.Kernel, manifestPath: &files.Manifest}
	for entries := tar.NewReader(archive); ; {
		entry, err := entries.Next()
		lacksFile := files.Disk == nil || files.Kernel == nil || files.Manifest == nil
		switch {
		case err == io.EOF && lacksFile:
			return files, errNotOurs
		case err == io.EOF:
			return files, nil
		case err == nil && (!filepath.IsLocal(entry.Name) || entry.Linkname != ""):
			return files, fmt.Errorf("its layer has %.80q, which is a link or leads outside it", entry.Name)
		case err == nil && wanted[path.Clean(entry.Name)] != nil:
			*wanted[path.Clean(entry.Name)], err = io.ReadAll(io.LimitReader(entries, maxBytes))
		}
		if err != nil {
			return files, fmt.Errorf("%w, or over the limit of %d MiB: %w", errDamaged, maxBytes>>20, err)
		}
	}
}

func readJSON[T v1.IndexManifest | v1.Manifest | v1.ConfigFile](root *os.Root, name string, want *v1.Hash, into *T) error {
	text, err := readFile(root, name, want)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%w: %s: %w", errDamaged, name, err)
	}
	return nil
}

// readFile returns a file of the layout. Unless want is nil, the file must have that digest.
func readFile(root *os.Root, name string, want *v1.Hash) ([]byte, error) {
	if info, err := root.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > maxBytes) {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", name, maxBytes>>20)
	}
	data, err := root.ReadFile(name)
	if err == nil && want != nil && digestOf(data) != *want {
		err = fmt.Errorf("%s does not have its digest", name)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return data, nil
}

func blobPath(digest v1.Hash) string { return filepath.Join("blobs", digest.Algorithm, digest.Hex) }

func digestOf(data []byte) v1.Hash {
	digest, _, _ := v1.SHA256(bytes.NewReader(data)) // Reading from memory cannot fail.
	return digest
}

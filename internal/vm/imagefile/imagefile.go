// Package imagefile knows the files of a built image: NAME.img, which is the disk, NAME.kernel,
// NAME.yaml and NAME.sha256. An old image may have only the disk and the kernel.
package imagefile

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
)

// Default returns the path at which an agent's image is built, unless another is named.
func Default(agent string) string { return filepath.Join("dist", agent+".img") }

// FindDefault returns the path of an agent's image when none is named. That is [Default], unless the image
// is only to be found under its old name, or beside the command as in a release archive.
func FindDefault(agent string) string {
	image := Default(agent)
	old := Default("summarizer") // Images that have no manifest were all given this name.
	inArchive, _ := tool.BesideCommand(image)
	switch {
	case exists(image):
	case exists(old) && !HasManifest(old):
		return old
	case exists(inArchive):
		return inArchive
	}
	return image
}

// Beside returns the path of the image's companion with that extension.
func Beside(image, extension string) string {
	return strings.TrimSuffix(image, ".img") + extension
}

// Kernel returns the path of the kernel that QEMU loads.
func Kernel(image string) string { return Beside(image, ".kernel") }

// Manifest returns the path of the manifest that the image was built with.
func Manifest(image string) string { return Beside(image, ".yaml") }

// Checksums returns the path of the list of the other three files' checksums.
func Checksums(image string) string { return Beside(image, ".sha256") }

// HasManifest reports whether the image carries its manifest. Other YAML of that name does not count.
func HasManifest(image string) bool {
	text, _ := os.ReadFile(Manifest(image))
	return text != nil && (exists(Checksums(image)) || bytes.Contains(text, []byte("manifest_version")))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Find returns the image's absolute path, or says which of its files is missing or visibly damaged.
func Find(image string) (string, error) {
	for _, file := range []struct {
		what, path string
		check      func(io.ReaderAt, int64) error
	}{{"image", image, CheckDisk}, {"kernel", Kernel(image), checkKernel}} {
		err := checkFile(file.path, file.check)
		if errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("there is no %s at %s: build it with `summarizer image`", file.what, file.path)
		}
		if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
			return "", err
		}
		if err != nil {
			return "", fmt.Errorf("the %s %s is damaged (%w): build it again with `summarizer image`", file.what, file.path, err)
		}
	}
	return filepath.Abs(image)
}

func checkFile(path string, check func(io.ReaderAt, int64) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return check(file, info.Size())
}

// A bootRecord is the MBR, which is the first sector of a disk.
type bootRecord struct {
	_          [446]byte
	Partitions [4]struct {
		_              [8]byte
		First, Sectors uint32
	}
	Signature [2]byte
}

// CheckDisk checks that a disk of that size has a boot record, and is as long as the record says.
func CheckDisk(disk io.ReaderAt, size int64) error {
	const sector = 512
	var record bootRecord
	if size >= sector {
		if err := binary.Read(io.NewSectionReader(disk, 0, sector), binary.LittleEndian, &record); err != nil {
			return err
		}
	}
	if record.Signature != [2]byte{0x55, 0xaa} {
		return errors.New("it has no boot record")
	}
	for _, p := range record.Partitions {
		if end := (int64(p.First) + int64(p.Sectors)) * sector; end > size {
			return fmt.Errorf("it is cut short, at %d of %d bytes", size, end)
		}
	}
	return nil
}

func checkKernel(kernel io.ReaderAt, _ int64) error {
	file, err := elf.NewFile(kernel)
	if err != nil {
		return fmt.Errorf("it is not a whole ELF file: %v", err)
	}
	_, err = arch.Of(file)
	return err
}

// Arch returns the image's architecture, which is its kernel's. If the kernel
// is missing or damaged, as [Find] reports, the architecture is taken to be amd64.
func Arch(image string) arch.Arch {
	kernel, err := elf.Open(Kernel(image))
	if err != nil {
		return arch.AMD64
	}
	defer kernel.Close()
	found, _ := arch.Of(kernel)
	return cmp.Or(found, arch.AMD64)
}

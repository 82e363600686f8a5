package boot

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/google/renameio/v2"

	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

// A label says what a snapshot was made from and what it holds. It is written after the snapshot's other files,
// so a snapshot with no label is incomplete.
type label struct {
	Origin   origin
	Contents string // the checksums of the snapshot's files, or noContents
	// Stamp is a hash of the sizes and modification times of the image, QEMU and the snapshot, as they were
	// when the label was last checked. While the stamp matches, a start need not read those files.
	Stamp string
}

// noContents is the label's record that the image's program cannot be parked. The snapshot then has no other files.
const noContents = "none"

// An origin is everything that must be the same for a snapshot to be restored.
type origin struct {
	Image, QEMU, Machine string
	Accel                Accel
}

func (l *launcher) origin() (origin, error) {
	image, imageErr := checksum(l.Image, imagefile.Kernel(l.Image))
	version, versionErr := l.qemu.version(l.arch)
	return origin{image, version, l.describeMachine(), l.Accel}, cmp.Or(imageErr, versionErr)
}

func (l *launcher) describeMachine() string {
	machine := strings.Join(l.machine(toSnapshot, "", "").Args(), " ")
	if l.Accel != TCG {
		// The guest has seen the host's own CPU, and will go on using the instructions that it found.
		machine += fmt.Sprintf(" on %+v %+v", cpu.X86, cpu.ARM64)
	}
	return machine
}

// stamp returns the value for label.Stamp. The origin is hashed too, so that an edited label no longer matches.
func (l *launcher) stamp(from origin) string {
	facts := fmt.Sprint(from, l.describeMachine()) + stampOf(l.Image, imagefile.Kernel(l.Image), l.qemuPath, l.inSnapshot(ramFile), l.inSnapshot(stateFile))
	return fmt.Sprintf("%x", sha256.Sum256([]byte(facts)))
}

// stampOf returns a text that changes with the size or the modification time of any of the files.
func stampOf(paths ...string) (stamp string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// isUntouched reports whether nothing has changed since the snapshot was last checked.
func (l *launcher) isUntouched() bool {
	found, err := l.readLabel()
	return err == nil && found.Stamp == l.stamp(found.Origin)
}

// checkSnapshot says why the snapshot cannot be used, or returns nil.
func (l *launcher) checkSnapshot(want origin) error {
	found, err := l.readLabel()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("there is none yet")
	case err != nil:
		return errors.New("the old one is damaged")
	case found.Origin.Image != want.Image:
		return errors.New("the old one is of another image")
	case found.Origin != want:
		return errors.New("the old one is from another QEMU, accelerator or machine")
	case found.Contents == noContents:
		return errors.New("the image could not be parked before")
	}
	if contents, err := l.contentsChecksum(); err != nil || contents != found.Contents {
		return errors.New("the old one is damaged")
	}
	return nil
}

func (l *launcher) readLabel() (found label, err error) {
	text, err := os.ReadFile(l.inSnapshot(labelFile))
	if err == nil {
		err = json.Unmarshal(text, &found)
	}
	return found, err
}

// canRestore reports whether the locked snapshot has a guest in it.
func (l *launcher) canRestore() bool {
	found, err := l.readLabel()
	return err == nil && found.Contents != noContents
}

func (l *launcher) writeLabel(from origin, contents string) error {
	text, err := json.Marshal(label{from, contents, l.stamp(from)})
	if err != nil {
		return err
	}
	return renameio.WriteFile(l.inSnapshot(labelFile), text, 0o644)
}

func (l *launcher) contentsChecksum() (string, error) {
	return checksum(l.inSnapshot(ramFile), l.inSnapshot(stateFile))
}

// checksum returns the size and CRC-32 of each file. It must catch damage and not forgery, and be fast over all of the guest's memory.
func checksum(paths ...string) (string, error) {
	var sums []string
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		sum := crc32.NewIEEE()
		size, err := io.Copy(sum, file)
		if err := cmp.Or(err, file.Close()); err != nil {
			return "", err
		}
		sums = append(sums, fmt.Sprintf("%d:%08x", size, sum.Sum32()))
	}
	return strings.Join(sums, " "), nil
}

package ocilayout

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

func sample(disk string) Image {
	return Image{
		Files:   imagefile.Files{Disk: []byte(disk), Kernel: []byte("kernel"), Manifest: []byte("name: a")},
		Program: []byte("program"), Arch: "amd64", Agent: &manifest.Manifest{Name: "a", Version: "1.0.0+x"},
	}
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func blobs(dir string) []string {
	paths, _ := filepath.Glob(dir + "/blobs/sha256/*")
	return paths
}

func TestTheSameFilesGiveTheSameLayout(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()+"/new/folder"
	check(t, Write(first, sample("older")), os.WriteFile(first+"/notes.txt", nil, 0o644), Write(first, sample("disk")), Write(second, sample("disk")))
	a, _ := os.ReadFile(first + "/index.json")
	b, _ := os.ReadFile(second + "/index.json")
	if _, err := os.Stat(first + "/notes.txt"); err != nil || !bytes.Equal(a, b) || len(blobs(first)) != 3 {
		t.Errorf("want the notes kept (%v), three blobs (%d), and equal indexes:\n%s\n%s", err, len(blobs(first)), a, b)
	}
	index, err := layout.ImageIndexFromPath(first)
	check(t, err, validate.Index(index))
	if got, err := Read(first); err != nil || !reflect.DeepEqual(got, sample("disk").Files) {
		t.Errorf("got %q (error %v)", got, err)
	}
}

func TestEveryBlobIsChecked(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()+"/blob"
	check(t, Write(dir, sample("disk")))
	for _, blob := range blobs(dir) {
		data, _ := os.ReadFile(blob)
		for want, damage := range map[string]func(){
			"does not have its digest": func() { os.WriteFile(blob, bytes.Repeat([]byte("x"), len(data)), 0o644) },
			"no such file":             func() { os.Remove(blob) },
			"escapes":                  func() { os.Rename(blob, outside); os.Symlink(outside, blob) },
		} {
			damage()
			if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
			check(t, Write(dir, sample("disk"))) // Building again mends it.
			_, err := Read(dir)
			check(t, err)
		}
	}
}

func TestAFailedWriteLeavesTheEarlierImage(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	check(t, Write(dir, sample("older")), Write(other, sample("newer")))
	check(t, os.MkdirAll(filepath.Join(dir, "blobs/sha256", filepath.Base(blobs(other)[2]), "in the way"), 0o755))
	err := Write(dir, sample("newer"))
	if got, _ := Read(dir); err == nil || string(got.Disk) != "older" {
		t.Errorf("after the error %v, the disk is %q", err, got.Disk)
	}
}

func TestOtherFoldersAreLeftAlone(t *testing.T) {
	documents, foreign := t.TempDir(), t.TempDir()
	image, _ := random.Image(10, 1)
	path, err := layout.Write(foreign, empty.Index)
	check(t, err, path.AppendImage(image), os.WriteFile(documents+"/index.json", []byte("{}"), 0o644))
	for dir, want := range map[string]string{documents: "no OCI layout", foreign: "something else", documents + "/index.json": "not a directory"} {
		_, readErr := Read(dir)
		for _, err := range []error{readErr, Write(dir, sample("disk"))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestNoPathLeadsOutside(t *testing.T) {
	for _, entry := range []tar.Header{{Name: "../x"}, {Name: "/x"}, {Name: diskPath, Typeflag: tar.TypeSymlink, Linkname: "../x"}} {
		var archive bytes.Buffer
		w := tar.NewWriter(&archive)
		check(t, w.WriteHeader(&entry), w.Close())
		if _, err := unpack(&archive); err == nil || !strings.Contains(err.Error(), "leads outside") {
			t.Errorf("%s gives %v", entry.Name, err)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	archive, _ := sample("disk").archive()
	f.Add(archive)
	f.Fuzz(func(t *testing.T, archive []byte) {
		if files, err := unpack(bytes.NewReader(archive)); err == nil && (files.Disk == nil || files.Kernel == nil || files.Manifest == nil) {
			t.Error("a file is missing, with no error")
		}
	})
}

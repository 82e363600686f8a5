package digeststore_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/files/digeststore"
)

// put stores a page for the session box/k in dir.
func put(dir string, state digest.State) error {
	store, err := digeststore.Open(dir)
	if err != nil {
		return err
	}
	defer store.Close()
	_, err = store.Put(pageOf(state), digeststore.Origin{})
	return err
}

func pageOf(state digest.State) digest.Digest {
	page, _ := digest.Make(digest.Request{Source: "box", Session: digest.Session{Key: "k"}, Verdict: &digest.Verdict{State: state}})
	return page
}

// files lists the regular files below dir, apart from the records.
func files(dir string) []string {
	var paths []string
	fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(path) != ".json" {
			paths = append(paths, path)
		}
		return err
	})
	return paths
}

func ExampleStore_Put() {
	dir, err := os.MkdirTemp("", "pages")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for _, state := range []digest.State{digest.Open, digest.Archive, digest.Archive, digest.Open} {
		fmt.Println(put(dir, state), files(dir))
	}
	// Output:
	// <nil> [box/open/k.md]
	// <nil> [box/archive/k.md]
	// <nil> [box/archive/k.md]
	// <nil> [box/open/k.md]
}

func TestLinks(t *testing.T) {
	const outside = "elsewhere/k.md"
	tests := []struct {
		name, link, target string
		fails              bool
		want               []string
	}{
		{"source leads out", "out/box", "../elsewhere", true, []string{outside}},
		{"state leads out", "out/box/open", "../../elsewhere", true, []string{outside}},
		{"page leads out", "out/box/open/k.md", "../../../" + outside, true, []string{outside}},
		{"old state leads out", "out/box/archive", "../../elsewhere", true, []string{outside}},
		{"states share a folder", "out/box/archive", "open", false, []string{outside, "out/box/open/k.md"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := cmp.Or(os.Mkdir("elsewhere", 0o777), os.WriteFile(outside, []byte("mine"), 0o666), os.MkdirAll(filepath.Dir(tt.link), 0o777)); err != nil {
				t.Fatal(err)
			}
			if err := os.Symlink(tt.target, tt.link); err != nil {
				t.Skip(err)
			}
			if err := put("out", digest.Open); (err != nil) != tt.fails {
				t.Errorf("error = %v, want failure: %t", err, tt.fails)
			}
			if got := files("."); !slices.Equal(got, tt.want) {
				t.Errorf("files = %q, want %q", got, tt.want)
			}
			if got, _ := os.ReadFile(outside); string(got) != "mine" {
				t.Errorf("%s now holds %q", outside, got)
			}
		})
	}
}

func TestFailedWriteKeepsTheOldPage(t *testing.T) {
	dir := t.TempDir()
	if err := cmp.Or(put(dir, digest.Open), os.MkdirAll(filepath.Join(dir, "box/archive/k.md/in-the-way"), 0o777)); err != nil {
		t.Fatal(err)
	}
	err := put(dir, digest.Archive)
	if got, want := files(dir), []string{"box/open/k.md"}; err == nil || !slices.Equal(got, want) {
		t.Errorf("Put = %v and left %q, want an error and %q", err, got, want)
	}
}

func TestOppositeVerdictsAtOnceLeaveOnePage(t *testing.T) {
	dir := t.TempDir()
	for range 100 {
		var runs sync.WaitGroup
		for _, state := range []digest.State{digest.Open, digest.Archive} {
			runs.Go(func() {
				if err := put(dir, state); err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()
		pages := files(dir)
		if len(pages) != 1 {
			t.Fatalf("files = %q, want one", pages)
		}
		if text, _ := os.ReadFile(filepath.Join(dir, pages[0])); !strings.Contains(string(text), "state: "+filepath.Base(filepath.Dir(pages[0]))) {
			t.Fatalf("%s holds the page for %q", pages[0], text)
		}
	}
}

func TestAPageKeepsItsMode(t *testing.T) {
	for _, state := range []digest.State{digest.Open, digest.Archive} {
		t.Chdir(t.TempDir())
		if err := cmp.Or(put(".", digest.Open), os.Chmod("box/open/k.md", 0o600), put(".", state)); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(digest.Key("box", state, "k")); err != nil || info.Mode() != 0o600 {
			t.Errorf("under %s the page is %v (error %v), want mode 0600", state, info, err)
		}
	}
}

func TestASecondPageIsRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := cmp.Or(put(".", digest.Open), os.CopyFS("box/archive", os.DirFS("box/open")), put(".", digest.Open)); err != nil {
		t.Fatal(err)
	}
	if got, want := files("."), []string{"box/open/k.md"}; !slices.Equal(got, want) {
		t.Errorf("files = %q, want %q", got, want)
	}
}

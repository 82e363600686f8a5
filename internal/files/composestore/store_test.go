package composestore_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/files/composestore"
)

// chdirToTree makes empty files in a new folder and goes there.
func chdirToTree(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for _, file := range files {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWalk(t *testing.T) {
	chdirToTree(t, "s/DB.md", "s/index.md", "s/log.md", "s/z.md", "s/a/B.MD", "s/a/c.txt", "s/.git/x.md", "s/._z.md")
	for link, target := range map[string]string{"s/broken.md": "gone", "s/link.md": "z.md", "s/loop": ".", "store": "s"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	var found, failed []string
	for path, err := range composestore.Walk("store") {
		if err != nil {
			failed = append(failed, filepath.ToSlash(path))
		} else {
			found = append(found, filepath.ToSlash(path))
		}
	}
	if want := []string{"store/a/B.MD", "store/link.md", "store/z.md"}; !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
	if want := []string{"store/broken.md", "store/loop"}; !slices.Equal(failed, want) {
		t.Errorf("failed on %q, want %q", failed, want)
	}
}

func TestNearestSchemas(t *testing.T) {
	top := chdirToTree(t, "DB.md", "work/inner/DB.md", "work/inner/deep/a.md", "work/other/b.md")
	t.Chdir("work")
	for dir, want := range map[string]string{
		"inner":      filepath.Join("inner", "DB.md"),
		"inner/deep": filepath.Join("inner", "DB.md"),
		"other":      filepath.Join(top, "DB.md"),
		"..":         filepath.Join("..", "DB.md"),
		t.TempDir():  "",
	} {
		if got, err := composestore.NearestSchemas(dir); got != want || err != nil {
			t.Errorf("NearestSchemas(%q) = %q, %v, want %q", dir, got, err, want)
		}
	}
}

func ExampleNeedsSummary() {
	fmt.Println(composestore.NeedsSummary("store/orders/0042.md"), composestore.NeedsSummary("store/orders/index.md"))
	// Output: true false
}

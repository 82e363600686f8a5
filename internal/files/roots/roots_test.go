package roots

import (
	"cmp"
	"os"
	"strings"
	"testing"
)

func TestHiddenFilesAreRefused(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	err := cmp.Or(os.MkdirAll(".ssh/old", 0o777), os.Mkdir(".notes", 0o777), os.Symlink(".env", "link.md"), os.Symlink(".ssh/old", "keys"))
	for _, name := range []string{"a.md", ".env", ".ssh/id", ".ssh/old/id", ".notes/a.md", ".notes/.env"} {
		err = cmp.Or(err, os.WriteFile(name, nil, 0o666))
	}
	all, openErr := Open([]string{dir, ".notes"})
	if err := cmp.Or(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer all.Close()
	for path, isAllowed := range map[string]bool{
		"./a.md": true, dir + "/.notes/a.md": true,
		".env": false, dir + "/.env": false, ".ssh/id": false, "link.md": false, "keys/id": false, "keys/../id": false, dir + "/.notes/.env": false,
	} {
		file, err := all.OpenFile(path)
		if file.Close(); (err == nil) != isAllowed || err != nil && !strings.Contains(err.Error(), "hidden") {
			t.Errorf("OpenFile(%q) gives the error %v", path, err)
		}
	}
	if all.Files(".ssh") != nil || all.Files("keys") != nil || all.Files(dir+"/.notes") == nil {
		t.Error("a hidden folder is listed, or a hidden root is not")
	}
}

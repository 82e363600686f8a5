package tool

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCheckVersion(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for stated, isTooOld := range map[string]bool{"2.9.2.1": true, "2.15": false, "3.12.1": false} {
		if err := os.WriteFile(filepath.Join(dir, "pandoc"), []byte("#!/bin/sh\necho pandoc "+stated+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
		if version, err := Pandoc.CheckVersion(t.Context()); version != stated || (err != nil) != isTooOld {
			t.Errorf("got %q and the error %v, want %q and too old: %t", version, err, stated, isTooOld)
		}
	}
}

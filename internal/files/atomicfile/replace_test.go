package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

// inNewFolder moves the test to a folder that has one file, a.md, and returns the folder and the file as read.
func inNewFolder(t *testing.T) (*os.Root, *Original) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.md", []byte("old"), 0o644))
	root, err := os.OpenRoot(".")
	must(t, err)
	t.Cleanup(func() { root.Close() })
	old, err := Read(root, "a.md")
	must(t, err)
	return root, old
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

// wantOnly checks that the folder has one file, and so no temporary file.
func wantOnly(t *testing.T, name, text string) {
	t.Helper()
	entries, _ := os.ReadDir(".")
	if got, _ := os.ReadFile(name); string(got) != text || len(entries) != 1 {
		t.Errorf("%s holds %q among %v, want %q alone", name, got, entries, text)
	}
}

// saves are the ways in which an editor saves a.md with the text "new".
var saves = map[string]func() error{
	"in place": func() error { return os.WriteFile("a.md", []byte("new"), 0o644) },
	"by renaming": func() error {
		return cmp.Or(os.WriteFile("a.swp", []byte("new"), 0o644), os.Rename("a.swp", "a.md"))
	},
}

func TestASaveIsKept(t *testing.T) {
	for how, save := range saves {
		for _, name := range []string{"a.md", "moved.md"} {
			t.Run(how+" before the check, for "+name, func(t *testing.T) {
				root, old := inNewFolder(t)
				must(t, save())
				if err := Replace(root, old, name, []byte("ours"), fs.ModePerm); !errors.Is(err, errChanged) {
					t.Errorf("got %v, want %v", err, errChanged)
				}
				wantOnly(t, "a.md", "new")
			})
		}
		t.Run(how+" after the check", func(t *testing.T) {
			root, old := inNewFolder(t)
			must(t, os.WriteFile("temp", []byte("ours"), 0o644), save())
			if err := swapIn(root, old, "temp", "a.md"); !errors.Is(err, errChanged) {
				t.Errorf("got %v, want %v", err, errChanged)
			}
			must(t, os.Remove("temp"))
			wantOnly(t, "a.md", "new")
		})
	}
}

func TestARemovedFileStaysRemoved(t *testing.T) {
	root, old := inNewFolder(t)
	must(t, os.Rename("a.md", "b.md"))
	if err := Replace(root, old, "a.md", []byte("ours"), fs.ModePerm); !errors.Is(err, errChanged) {
		t.Errorf("got %v, want %v", err, errChanged)
	}
	wantOnly(t, "b.md", "old")
}

func TestTheLongestName(t *testing.T) {
	t.Chdir(t.TempDir())
	name := strings.Repeat("n", 255)
	must(t, os.WriteFile(name, []byte("old"), 0o644), rewrite(name, []byte("new")))
	wantOnly(t, name, "new")
}

func TestModeOwnerAndGroupAreKept(t *testing.T) {
	inNewFolder(t)
	owner, group := os.Getuid(), os.Getgid()
	if owner == 0 { // Only root can give a file away.
		owner, group = 1234, 5678
	}
	const mode = fs.ModeSetgid | 0o750
	must(t, os.Chown("a.md", owner, group), os.Chmod("a.md", mode), rewrite("a.md", []byte("new")))
	info, err := os.Stat("a.md")
	must(t, err)
	if stat := info.Sys().(*syscall.Stat_t); info.Mode() != mode || int(stat.Uid) != owner || int(stat.Gid) != group {
		t.Errorf("got %v %d:%d, want %v %d:%d", info.Mode(), stat.Uid, stat.Gid, mode, owner, group)
	}
	wantOnly(t, "a.md", "new")
}

// The test runs itself as a second process, which sends itself the signal in the middle of its work.
func TestASignalWaitsForTheWrite(t *testing.T) {
	if os.Getenv("SIGNAL_SELF") != "" {
		release := holdSignals()
		arrived := make(chan os.Signal, 1)
		signal.Notify(arrived, syscall.SIGTERM)
		syscall.Kill(os.Getpid(), syscall.SIGTERM)
		<-arrived
		signal.Stop(arrived)
		os.Stdout.WriteString("finished")
		release()
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "SIGNAL_SELF=1")
	if printed, err := cmd.Output(); string(printed) != "finished" || err == nil || err.Error() != "signal: terminated" {
		t.Errorf("the process printed %q and ended with %v, want it to finish and then to be terminated", printed, err)
	}
}

// rewrite is [Edit] for data that does not depend on the file's own.
func rewrite(path string, data []byte) error {
	return Edit(path, func([]byte) ([]byte, error) { return data, nil })
}

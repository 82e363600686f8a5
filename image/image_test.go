package image_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/image"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// These tests are of failures. The e2e package builds with the real ops, and boots the result.

// executable returns the headers of a program with one segment.
func executable(machine elf.Machine, segment elf.ProgType) []byte {
	header := elf.Header64{Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1, Phoff: 64, Phentsize: 56, Phnum: 1}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	var file bytes.Buffer
	binary.Write(&file, binary.LittleEndian, header)
	binary.Write(&file, binary.LittleEndian, elf.Prog64{Type: uint32(segment)})
	return file.Bytes()
}

func TestFailedBuildKeepsThePreviousImage(t *testing.T) {
	static := executable(elf.EM_X86_64, elf.PT_LOAD)
	for name, tc := range map[string]struct {
		guest []byte
		ops   string // a shell script, or "" for no ops
		want  []string
	}{
		"not ELF":        {[]byte("#!/bin/sh\n"), "exit 0", []string{"not a whole Linux executable"}},
		"dynamic":        {executable(elf.EM_X86_64, elf.PT_INTERP), "exit 0", []string{"dynamically linked", "static"}},
		"RISC-V":         {executable(elf.EM_RISCV, elf.PT_LOAD), "exit 0", []string{"EM_RISCV", "want amd64 or arm64"}},
		"arm64":          {executable(elf.EM_AARCH64, elf.PT_LOAD), "exit 3", []string{"--arch arm64"}},
		"no ops":         {static, "", []string{"ops is not installed", "install it with"}},
		"ops fails":      {static, "echo release not found; exit 3", []string{"exit status 3", "ops build agent", "--nanos-version 0.1.55", "release not found"}},
		"ops is offline": {static, "echo No local build found.; exit 1", []string{"cannot reach its release server", "latest.txt"}},
		"ops is old":     {static, `[ $1 = version ] && echo "Ops version: 0.1.9"`, []string{"--arch amd64", "ops 0.1.9 is too old, want 0.1.43"}},
		"ops is silent":  {static, "echo nothing to do", []string{"ops failed", "no such file", "nothing to do"}},
		"ops botches":    {static, `echo half > "$OPS_HOME/.ops/images/$6"`, []string{"damaged image"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			t.Setenv("HOME", dir)
			t.Setenv("OPS_HOME", dir)
			files := map[string]string{
				"guest": string(tc.guest), "out/a.img": "old", "out/a.kernel": "old",
				".ops/0.1.55/kernel.img": "new", ".ops/images/other": "",
			}
			if tc.ops != "" {
				files["ops"] = "#!/bin/sh\n" + tc.ops
			}
			for path, text := range files {
				os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755)
				os.WriteFile(filepath.Join(dir, path), []byte(text), 0o755)
			}

			err := image.Build(t.Context(), image.Options{Agent: dir + "/guest", Manifest: new(manifest.Manifest), Out: dir + "/out/a.img"})
			for _, want := range tc.want {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want an error with %q", err, want)
				}
			}
			left, _ := filepath.Glob(dir + "/out/*")
			if want := []string{dir + "/out/a.img", dir + "/out/a.kernel"}; !slices.Equal(left, want) {
				t.Errorf("the folder holds %q, want %q", left, want)
			}
			for _, path := range left {
				if text, _ := os.ReadFile(path); string(text) != "old" {
					t.Errorf("%s holds %q, want it untouched", path, text)
				}
			}
		})
	}
}

func TestBuildNamesWhatIsWrongWithTheAgent(t *testing.T) {
	dir := t.TempDir()
	for path, text := range map[string]string{
		"arm64":           string(executable(elf.EM_AARCH64, elf.PT_LOAD)),
		"go.mod":          "module example.com/agents\n",
		"library/a.go":    "package library\n",
		"broken/main.go":  "package main\n\nfunc main() { missing() }\n",
		"empty/notes.txt": "",
	} {
		os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755)
		os.WriteFile(filepath.Join(dir, path), []byte(text), 0o644)
	}
	wantError := func(agent, arch, want string) {
		t.Helper()
		err := image.Build(t.Context(), image.Options{Agent: filepath.Join(dir, agent), Arch: arch, Manifest: new(manifest.Manifest), Out: dir + "/a.img"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", agent, err, want)
		}
	}
	wantError("arm64", "amd64", "EM_AARCH64, want linux/amd64")
	wantError("arm64", "aarch64", `"aarch64", want amd64 or arm64`)
	wantError("library", "", "holds the Go package library, want a program")
	wantError("broken", "", "undefined: missing")
	wantError("empty", "", "no Go files")
	t.Setenv("PATH", dir)
	wantError("broken", "", "needs Go, which is not on the PATH")
}

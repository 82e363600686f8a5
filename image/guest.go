package image

import (
	"bytes"
	"cmp"
	"context"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
)

// A guest is a program that Nanos can run with no other file.
type guest struct {
	program []byte
	arch    arch.Arch
}

// loadGuest returns the program in a file, or compiles the Go package in a folder.
// If want is "", a file may have either architecture, and a package is compiled for amd64.
func loadGuest(ctx context.Context, path string, want arch.Arch, progress io.Writer) (guest, error) {
	target := cmp.Or(want, arch.AMD64)
	remedy := "build it with CGO_ENABLED=0 GOOS=linux GOARCH=" + string(target)
	var program []byte
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		fmt.Fprintf(progress, "compiling %s for linux/%s\n", path, target)
		if program, err = compile(ctx, path, target); err != nil {
			return guest{}, err
		}
	} else if program, err = os.ReadFile(path); err != nil {
		return guest{}, fmt.Errorf("cannot read the guest: %w: %s", err, remedy)
	}

	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil || file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN {
		return guest{}, fmt.Errorf("%s is not a whole Linux executable (ELF): %s", path, remedy)
	}
	found, err := arch.Of(file)
	switch {
	case err != nil:
		return guest{}, fmt.Errorf("%s: %w: %s", path, err, remedy)
	case want != "" && found != want:
		return guest{}, fmt.Errorf("%s is built for %s, want linux/%s: %s", path, file.Machine, want, remedy)
	case slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }):
		return guest{}, fmt.Errorf("%s is dynamically linked, want a static binary: build it with CGO_ENABLED=0", path)
	}
	return guest{program, found}, nil
}

// warnings says how a Go program should have been built.
func (g guest) warnings() (warnings []string) {
	info, err := buildinfo.Read(bytes.NewReader(g.program))
	if err != nil {
		return warnings
	}
	if needsLoader(g.arch) && !startsInLoader(g.program) {
		warnings = append(warnings, "was built without the loader, so it will take about twice as long to start: "+
			"import agent/loader, and link with -ldflags='-E "+loaderEntry+"'")
	}
	variable, level := instructionSet(g.arch)
	for _, setting := range info.Settings {
		// The emulated arm64 CPU has the optional crypto instructions.
		if setting.Key == variable && strings.TrimSuffix(setting.Value, ",crypto") != level {
			warnings = append(warnings, fmt.Sprintf("was built with %s=%s, so it will die under emulation: build it with %[1]s=%[3]s", variable, setting.Value, level))
		}
	}
	return warnings
}

// startsInLoader looks at the program's first instructions, since a stripped one has no symbols.
// The loader begins by comparing the kernel's name with "Nano".
func startsInLoader(program []byte) bool {
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		return false
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Vaddr <= file.Entry && file.Entry < segment.Vaddr+segment.Filesz {
			start := make([]byte, 32)
			segment.ReadAt(start, int64(file.Entry-segment.Vaddr))
			return bytes.Contains(start, []byte("Nano"))
		}
	}
	return false
}

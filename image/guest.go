package image

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"os"
	"slices"
)

// readGuest returns the program at path, if Nanos can run it with no other file.
func readGuest(path string) ([]byte, error) {
	const remedy = "build it with CGO_ENABLED=0 GOOS=linux GOARCH=amd64"
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the guest: %w: %s", err, remedy)
	}
	file, err := elf.NewFile(bytes.NewReader(program))
	switch {
	case err != nil || file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN:
		return nil, fmt.Errorf("%s is not a whole Linux executable (ELF): %s", path, remedy)
	case file.Machine != elf.EM_X86_64:
		return nil, fmt.Errorf("%s is built for %s, want linux/amd64: %s", path, file.Machine, remedy)
	case slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }):
		return nil, fmt.Errorf("%s is dynamically linked, want a static binary: %s", path, remedy)
	}
	return program, nil
}

// guestWarnings says how a Go program should have been built. Other programs get no advice.
func guestWarnings(program []byte) (warnings []string) {
	info, err := buildinfo.Read(bytes.NewReader(program))
	if err != nil {
		return nil
	}
	if !startsInLoader(program) {
		warnings = append(warnings, "was built without the loader, so it will take about twice as long to start: "+
			"import agent/loader, and link with -ldflags='-E nanos_entry'")
	}
	for _, setting := range info.Settings {
		if setting.Key == "GOAMD64" && setting.Value != "v1" {
			warnings = append(warnings, "was built with GOAMD64="+setting.Value+", so it will die under emulation: build it with GOAMD64=v1")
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

package image

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"slices"
)

// readGuest returns the program at path, if Nanos can run it with no other file.
func readGuest(path string) ([]byte, error) {
	const remedy = "build it with `make build`"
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
		return nil, fmt.Errorf("%s is dynamically linked, want a static binary (CGO_ENABLED=0): %s", path, remedy)
	}
	return program, nil
}

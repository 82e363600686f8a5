// Package arch names the processor architectures that a guest can have.
package arch

import (
	"debug/elf"
	"fmt"
	"runtime"
)

// An Arch is an architecture, by the name that Go, ops and Nomad all give it.
type Arch string

// The architectures.
const (
	AMD64 Arch = "amd64"
	ARM64 Arch = "arm64"
)

// Parse returns the architecture of that name.
func Parse(name string) (Arch, error) {
	if a := Arch(name); a == AMD64 || a == ARM64 {
		return a, nil
	}
	return "", fmt.Errorf("the architecture is %q, want amd64 or arm64", name)
}

// Of returns the architecture of a program or a kernel.
func Of(file *elf.File) (Arch, error) {
	switch file.Machine {
	case elf.EM_X86_64:
		return AMD64, nil
	case elf.EM_AARCH64:
		return ARM64, nil
	}
	return "", fmt.Errorf("it is built for %s, want amd64 or arm64", file.Machine)
}

// ForHost returns the architecture that suits this host: arm64 on an arm64 host, and amd64 on any other.
func ForHost() Arch {
	if runtime.GOARCH == string(ARM64) {
		return ARM64
	}
	return AMD64
}

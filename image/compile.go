package image

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
)

// A program that imports loaderPackage is linked to start at loaderEntry.
const (
	loaderPackage = "github.com/unikernel-fabric/summarizer/agent/loader"
	loaderEntry   = "nanos_entry"
)

// needsLoader reports whether Nanos, in a small guest of that architecture, evicts the program's pages and rereads them from disk.
// An arm64 guest has enough free memory to keep them, so there is no loader for arm64.
func needsLoader(a arch.Arch) bool { return a == arch.AMD64 }

// instructionSet returns the Go environment variable, and its value, that limit a program to the instructions of the emulated CPU.
func instructionSet(a arch.Arch) (variable, level string) {
	if a == arch.ARM64 {
		return "GOARM64", "v8.0"
	}
	return "GOAMD64", "v1"
}

// compile returns the Go main package in dir as a static program for Nanos.
func compile(ctx context.Context, dir string, target arch.Arch) ([]byte, error) {
	listing, err := runGo(ctx, dir, target, "list", "-f", `{{.Name}} {{join .Deps " "}}`, ".")
	if err != nil {
		return nil, err
	}
	name, imports, _ := strings.Cut(listing, " ")
	if name != "main" {
		return nil, fmt.Errorf("%s holds the Go package %s, want a program (package main)", dir, name)
	}
	linkerFlags := "-ldflags=-s -w"
	if needsLoader(target) && slices.Contains(strings.Fields(imports), loaderPackage) {
		linkerFlags += " -E " + loaderEntry
	}
	out, err := os.MkdirTemp("", "guest-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(out)
	program := filepath.Join(out, "agent")
	if _, err := runGo(ctx, dir, target, "build", "-trimpath", linkerFlags, "-o", program, "."); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

// runGo runs the go command in dir with the guest as its target, and returns its standard output.
func runGo(ctx context.Context, dir string, target arch.Arch, args ...string) (string, error) {
	variable, level := instructionSet(target)
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+string(target), variable+"="+level)
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is a folder, and compiling it needs Go, which is not on the PATH: install Go, or name a built program", dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot compile %s: %w\n$ %s\n%s", dir, err, tool.CommandLine(cmd), bytes.TrimSpace(complaints.Bytes()))
	}
	return string(output), nil
}

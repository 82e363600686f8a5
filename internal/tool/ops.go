package tool

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
)

// OldestOps is the first release whose --arch flag builds an image of either architecture on any host.
const OldestOps = "0.1.43"

var opsVersionLine = regexp.MustCompile(`Ops version: v?(\d+\.\d+\.\d+)`)

// CheckOps returns the version of ops, or "" if it states none, as one built from source may not.
// The error says that it is too old.
func CheckOps(ctx context.Context) (version string, tooOld error) {
	match := opsVersionLine.FindSubmatch(askOpsVersion(ctx))
	if match == nil {
		return "", nil
	}
	version = string(match[1])
	if slices.Compare(versionNumbers(version), versionNumbers(OldestOps)) < 0 {
		return version, fmt.Errorf("ops %s is too old, want %s or later; install it with: %s", version, OldestOps, Ops.Install())
	}
	return version, nil
}

// askOpsVersion returns what `ops version` prints, or nothing. Every ops command first asks its release
// server for news, and waits for ever. So this one gets a proxy that cannot exist, and a folder that
// has the file without which it would not go on.
func askOpsVersion(ctx context.Context) []byte {
	ops, findErr := Ops.Find()
	home, homeErr := os.MkdirTemp("", "ops-")
	defer os.RemoveAll(home)
	if cmp.Or(findErr, homeErr) != nil || atomicfile.Write(filepath.Join(home, ".ops", "latest.txt"), []byte("0.1")) != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, ops, "version")
	cmd.Env = append(cmd.Environ(), "OPS_HOME="+home, "HTTPS_PROXY=127.0.0.1:0", "NO_PROXY=", "no_proxy=")
	cmd.WaitDelay = time.Second
	output, _ := cmd.Output()
	return output
}

// OpsHome returns the folder that holds .ops.
func OpsHome() (string, error) {
	if home := os.Getenv("OPS_HOME"); home != "" {
		return filepath.Abs(home)
	}
	return os.UserHomeDir()
}

// NanosKernel returns where ops keeps a kernel under its home, once it has downloaded that release.
func NanosKernel(home, version string, a arch.Arch) string {
	if a == arch.ARM64 {
		version += "-arm"
	}
	return filepath.Join(home, ".ops", version, "kernel.img")
}

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		numbers = append(numbers, n)
	}
	return numbers
}

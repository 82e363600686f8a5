package tool

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// OldestOps is the first release whose --arch flag builds an image of either architecture on any host.
const OldestOps = "0.1.43"

var opsVersionLine = regexp.MustCompile(`Ops version: v?(\d+\.\d+\.\d+)`)

// CheckOps returns the version of ops, or "" if ops prints no version, as may happen with a build from source.
// It returns an error only for a version before [OldestOps].
func CheckOps(ctx context.Context) (version string, tooOld error) {
	match := opsVersionLine.FindSubmatch(askOpsVersion(ctx))
	if match == nil {
		return "", nil
	}
	version = string(match[1])
	return version, Ops.checkAge(version, OldestOps)
}

// askOpsVersion returns what `ops version` prints, or nothing. Every ops command first asks its release
// server for the latest version, with no timeout. So ops is given a proxy that cannot exist, which fails
// that request at once, and a temporary home with the latest.txt that ops needs to go on offline.
func askOpsVersion(ctx context.Context) []byte {
	ops, findErr := Ops.Find()
	home, homeErr := os.MkdirTemp("", "ops-")
	defer os.RemoveAll(home)
	if findErr != nil || homeErr != nil {
		return nil
	}
	// If either call fails, ops prints no version.
	os.Mkdir(filepath.Join(home, ".ops"), 0o755)
	os.WriteFile(filepath.Join(home, ".ops", "latest.txt"), []byte("0.1"), 0o644)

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

// NanosKernel returns the path at which ops keeps the downloaded kernel of a Nanos release. home is the result of [OpsHome].
func NanosKernel[Arch ~string](home, version string, arch Arch) string {
	if arch == "arm64" {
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

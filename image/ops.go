package image

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	// opsTimeout allows for downloading Nanos. ops itself waits on its release server for ever.
	opsTimeout = 10 * time.Minute
	heartbeat  = 5 * time.Second
)

// runOps returns the disk that ops builds of a guest, and the kernel that it used.
func runOps(ctx context.Context, g guest, config []byte, flags []string, progress io.Writer) (disk, kernel []byte, err error) {
	ops, err := tool.Ops.Find()
	if err != nil {
		return nil, nil, err
	}
	home, err := tool.OpsHome()
	if err != nil {
		return nil, nil, err
	}
	// ops copies the program's path into the image, so it works on a copy with a fixed name.
	const program, configFile = "agent", "config.json"
	dir, err := os.MkdirTemp("", "image-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	// ops takes any kernel whose path holds "arm", as /home/pharma does, for an arm64 kernel.
	// So it is given its folder through a link, by a relative path.
	err = cmp.Or(
		os.MkdirAll(filepath.Join(home, ".ops"), 0o755),
		os.Symlink(filepath.Join(home, ".ops"), filepath.Join(dir, ".ops")),
		os.WriteFile(filepath.Join(dir, program), g.program, 0o755),
		os.WriteFile(filepath.Join(dir, configFile), config, 0o644),
	)
	if err != nil {
		return nil, nil, err
	}
	// All of ops' images go to one folder, so each build needs a name of its own.
	name := filepath.Base(dir)
	built := filepath.Join(home, ".ops", "images", name)
	defer os.Remove(built)

	ctx, cancel := context.WithTimeoutCause(ctx, opsTimeout, errors.New("no result in ten minutes: is its release server reachable?"))
	defer cancel()
	// ops takes the Nanos version from the flag alone.
	cmd := exec.CommandContext(ctx, ops, "build", program, "-c", configFile, "-i", name, "--nanos-version", manifest.NanosVersion)
	cmd.Args = slices.Concat(cmd.Args, []string{"--arch", string(g.arch)}, flags)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "OPS_HOME=.")
	output, err := runWithHeartbeat(cmd, progress)
	if err == nil {
		disk, err = os.ReadFile(built)
	}
	if err == nil {
		kernel, err = os.ReadFile(tool.NanosKernel(home, manifest.NanosVersion, g.arch))
	}
	if err != nil {
		failure := fmt.Errorf("ops failed: %w\n$ %s\n%s", cmp.Or(context.Cause(ctx), err), tool.CommandLine(cmd), bytes.TrimSpace(output))
		return nil, nil, errors.Join(failure, likelyCause(ctx, output, home))
	}
	return disk, kernel, nil
}

// likelyCause returns the probable cause of a failure that ops' own output leaves unexplained, or nil.
func likelyCause(ctx context.Context, output []byte, home string) error {
	if bytes.Contains(output, []byte("No local build found")) {
		return fmt.Errorf("ops cannot reach its release server, and will not start offline without %s: "+
			"run this once with a network, or copy the .ops folder from a machine that has built an image",
			filepath.Join(home, ".ops", "latest.txt"))
	}
	_, tooOld := tool.CheckOps(ctx)
	return tooOld
}

func runWithHeartbeat(cmd *exec.Cmd, progress io.Writer) ([]byte, error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.WaitDelay = time.Second
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	for waited := heartbeat; ; waited += heartbeat {
		select {
		case err := <-done:
			return output.Bytes(), err
		case <-time.After(heartbeat):
			fmt.Fprintf(progress, "ops has been working for %s (its first run downloads Nanos)\n", waited)
		}
	}
}

// Package qemu runs a QEMU process: its life, its monitor, its console, and the wait for its guest's first answer.
package qemu

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
)

// exitGrace is how long a failing QEMU gets to end by itself, so that its own error is not lost.
const exitGrace = 100 * time.Millisecond

// A Process is a running QEMU. It does not outlive this program.
type Process struct {
	started time.Time
	cmd     *exec.Cmd
	console *console
	exited  chan struct{}
	exitErr error // set before exited closes

	isNetworkUp bool // The guest has printed its address, or was restored.

	monitorMu sync.Mutex
	commands  io.Writer
	replies   *json.Decoder
	greeted   bool
}

// A Command says how to run QEMU.
type Command struct {
	Arch    arch.Arch
	Args    []string   // The arguments must not use standard input or output, or a serial port.
	Dir     string     // "" is the current folder
	Files   []*os.File // QEMU inherits these files, as descriptors 3 and up.
	Console io.Writer  // gets a copy of the console; may be nil
}

// Start runs QEMU.
func (c Command) Start() (*Process, error) {
	program, err := Find(c.Arch)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, slices.Concat(c.Args, []string{
		"-display", "none",
		"-qmp", "stdio",
		"-serial", "file:/dev/stderr",
	})...)
	p := &Process{cmd: cmd, console: newConsole(cmp.Or(c.Console, io.Discard)), exited: make(chan struct{})}
	cmd.Dir, cmd.ExtraFiles = c.Dir, c.Files
	cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = p.console, childAttributes(), time.Second
	if p.commands, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.replies = json.NewDecoder(replies)

	started := make(chan error)
	go p.supervise(started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", program, err)
	}
	return p, nil
}

func (p *Process) supervise(started chan<- error) {
	// Linux sends Pdeathsig when the thread that started QEMU ends, so this goroutine keeps its thread until QEMU exits.
	runtime.LockOSThread()
	p.started = time.Now()
	err := p.cmd.Start()
	started <- err
	if err == nil {
		p.exitErr = p.cmd.Wait()
		close(p.exited)
	}
}

// Exited is closed once QEMU has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Pid returns QEMU's process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Kill ends QEMU at once, and waits until it has ended.
func (p *Process) Kill() {
	p.cmd.Process.Signal(os.Kill)
	<-p.exited
}

// Failure ends QEMU, and returns cause with the end of the console added.
// If QEMU had itself failed, the error has its exit status and command line too.
func (p *Process) Failure(cause error) error {
	select {
	case <-p.exited:
		// On microvm the status is 1 when the guest powers off too, so QEMU's own errors are recognised by their prefix.
		if p.cmd.ProcessState.ExitCode() != 1 && p.exitErr != nil || strings.Contains(p.console.String(), filepath.Base(p.cmd.Path)+":") {
			cause = fmt.Errorf("%w: QEMU ended with %v\n$ %s", cause, p.exitErr, tool.CommandLine(p.cmd))
		}
	case <-time.After(exitGrace):
		p.Kill()
	}
	if death := p.console.causeOfDeath(); death != "" {
		cause = fmt.Errorf("%w: %s", cause, death)
	}
	if end := p.console.end(); end != "" {
		return fmt.Errorf("%w\nthe console ends with:\n%s", cause, end)
	}
	return fmt.Errorf("%w (nothing on the console)", cause)
}

// Find returns the path of an architecture's QEMU, or an error that says how to install it.
func Find(a arch.Arch) (string, error) { return BoardFor(a).Emulator.Find() }

// Version returns the first line of the version of an architecture's QEMU.
func Version(a arch.Arch) (string, error) {
	program, err := Find(a)
	if err != nil {
		return "", err
	}
	output, err := exec.Command(program, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", program, err)
	}
	version, _, _ := strings.Cut(string(output), "\n")
	return version, nil
}

// Escape doubles each comma, so that text is a single value in a QEMU option list.
func Escape(text string) string { return strings.ReplaceAll(text, ",", ",,") }

package e2e

import (
	"bytes"
	"cmp"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// A process is a command that runs beside the test.
type process struct {
	*exec.Cmd
	exited chan struct{}

	mu   sync.Mutex
	text bytes.Buffer
}

func start(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{Cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p, p, time.Second
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, new(syscall.SysProcAttr))
	cmd.SysProcAttr.Setpgid = true
	check(t, cmd.Start())
	go func() {
		cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		if !p.hasExited() {
			p.signalGroup(syscall.SIGKILL)
			<-p.exited
		}
	})
	return p
}

// signalGroup signals the process and its children, as a terminal does.
func (p *process) signalGroup(signal syscall.Signal) { syscall.Kill(-p.Process.Pid, signal) }

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.text.Write(text)
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.text.String()
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// await returns the first match of pattern in the output, once there is one.
func (p *process) await(t testing.TB, pattern string) (match string) {
	t.Helper()
	testkit.Eventually(t, "the output has "+pattern, func() bool {
		exited := p.hasExited()
		if match = regexp.MustCompile(pattern).FindString(p.output()); match == "" && exited {
			t.Fatalf("%s ended without %q in its output:\n%s", p.Args[0], pattern, p.output())
		}
		return match != ""
	})
	return match
}

// awaitURL returns where the process serves. A guest's console may show 0.0.0.0, which is not that.
func (p *process) awaitURL(t testing.TB) string { return p.await(t, `http://[1-9][0-9.]+:\d+`) }

func (p *process) wantExit(t testing.TB, status int) {
	t.Helper()
	testkit.Eventually(t, p.Args[0]+" exits", p.hasExited)
	if got := p.ProcessState.ExitCode(); got != status {
		t.Fatalf("exit status %d, want %d:\n%s", got, status, p.output())
	}
}

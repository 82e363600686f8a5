package boot

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// These tests replace the hypervisor, so each guest is an HTTP server in this process. The e2e package boots real VMs.

const echoManifest = `manifest_version: 1
name: echo
version: 1.0.0
description: Says it back.
inputs: [{name: text, type: string, required: true}]
outputs: [{name: text, type: string}]
resources: {vcpu: 1, memory_mib: 24, boot_timeout_ms: 500}
runtime: {health: /alive, ready: /ready}
examples: [{request: {text: a}, response: {text: a}}]
`

// A host has an image, and records the guests that are started from it.
type host struct {
	options  Options
	qemuPath string
	version  string
	hardware Accel
	handler  http.HandlerFunc // the guest's program
	isOld    bool             // The program does not know how to park.

	mu        sync.Mutex
	broken    []Accel  // Guests die under these accelerators.
	starts    []string // each as "tcg cold", "kvm save" or "tcg restore"
	guests    []*stubProcess
	firstAddr string
	progress  strings.Builder
}

func newHost(t *testing.T) *host {
	m, err := manifest.Parse("echo.yaml", []byte(echoManifest))
	check(t, err)
	dir := t.TempDir()
	h := &host{qemuPath: filepath.Join(dir, "qemu"), version: "1", hardware: TCG, handler: echo}
	h.options = Options{Image: filepath.Join(dir, "echo.img"), Manifest: m, Progress: h}

	machine := map[arch.Arch]elf.Machine{arch.AMD64: elf.EM_X86_64, arch.ARM64: elf.EM_AARCH64}[arch.ForHost()]
	kernel, err := binary.Append(nil, binary.LittleEndian, elf.Header64{
		Ident:   [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Machine: uint16(machine), Version: uint32(elf.EV_CURRENT),
	})
	check(t, err)
	check(t, os.WriteFile(imagefile.Kernel(h.options.Image), kernel, 0o644))
	check(t, os.WriteFile(h.options.Image, append(make([]byte, 510), 0x55, 0xaa), 0o644))
	check(t, os.WriteFile(h.qemuPath, nil, 0o644))
	return h
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Write(body)
}

// program is the handler, behind the requests to park and to wake.
func (h *host) program() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", h.handler)
	for path, state := range map[string]string{protocol.ParkPath: protocol.Parked, protocol.WakePath: protocol.Awake} {
		if !h.isOld {
			mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(protocol.StateHeader, state) })
		}
	}
	return mux
}

func (h *host) hypervisor() hypervisor {
	return hypervisor{
		find:     func(arch.Arch) (string, error) { return h.qemuPath, nil },
		version:  func(arch.Arch) (string, error) { return h.version, nil },
		hardware: func(arch.Arch) string { return string(h.hardware) },
		start:    h.startGuest,
	}
}

var accelAndAddr = regexp.MustCompile(`accel=(\w+).*hostfwd=tcp:([0-9.:]+)-`)

func (h *host) startGuest(command qemu.Command) (process, error) {
	args := strings.Join(command.Args, " ")
	match, mode := accelAndAddr.FindStringSubmatch(args), "cold"
	if strings.Contains(args, "-incoming") {
		mode = "restore"
	} else if strings.Contains(args, "share=on") {
		mode = "save"
	}
	listener, err := net.Listen("tcp", match[2])
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	p := &stubProcess{server: http.Server{Handler: h.program()}, exited: make(chan struct{}), isBroken: slices.Contains(h.broken, Accel(match[1]))}
	go func() {
		p.server.Serve(listener)
		close(p.exited)
	}()
	h.firstAddr = cmp.Or(h.firstAddr, match[2])
	h.starts, h.guests = append(h.starts, match[1]+" "+mode), append(h.guests, p)
	return p, nil
}

// Write takes what boot reports as progress.
func (h *host) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.progress.Write(p)
}

// said returns how often boot has reported a text.
func (h *host) said(text string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return strings.Count(h.progress.String(), text)
}

func (h *host) breakAccels(accels ...Accel) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.broken = accels
}

func (h *host) running() []*stubProcess {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.guests), (*stubProcess).hasExited)
}

// wantStarts checks the guests that were started since its last call.
func (h *host) wantStarts(t *testing.T, want ...string) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Equal(h.starts, want) {
		t.Errorf("the starts were %q, want %q; boot said:\n%s", h.starts, want, &h.progress)
	}
	h.starts = nil
}

// bootOnce starts a VM and ends it again.
func (h *host) bootOnce(t *testing.T) (Accel, error) {
	vm, err := start(t.Context(), h.options, h.hypervisor())
	if err != nil {
		return "", err
	}
	vm.Kill()
	return vm.Accel, nil
}

// A stubProcess stands for a QEMU process.
type stubProcess struct {
	server   http.Server
	exited   chan struct{}
	isBroken bool
}

func (p *stubProcess) AwaitAnswer(ctx context.Context, _ time.Duration, probe qemu.Probe) (time.Duration, error) {
	if p.isBroken {
		return 0, p.Failure(errors.New("the guest died before it answered"))
	}
	if answered, err := probe(ctx); !answered {
		return 0, p.Failure(errors.Join(err, ctx.Err()))
	}
	return time.Millisecond, nil
}

func (p *stubProcess) Kill() {
	p.server.Close()
	<-p.exited
}

func (p *stubProcess) Failure(cause error) error {
	p.Kill()
	return cause
}

func (p *stubProcess) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *stubProcess) Save(string) error         { return p.Failure(nil) }
func (p *stubProcess) Restore(string) error      { return nil }
func (p *stubProcess) BytesRead() (int64, error) { return 0, nil }
func (p *stubProcess) PowerDown() error          { return p.server.Close() }
func (p *stubProcess) Exited() <-chan struct{}   { return p.exited }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// edit replaces the first old in a file by new.
func edit(t *testing.T, path, old, new string) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, bytes.Replace(data, []byte(old), []byte(new), 1), 0o644))
}

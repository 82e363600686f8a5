// Package boot runs an image under QEMU, behind a port on the host and with no way out for the guest.
package boot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/token"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/proxy"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// Options says what to boot, and how.
type Options struct {
	Image    string
	Manifest *manifest.Manifest
	Host     string    // the address to listen on; "" is 127.0.0.1
	Port     int       // 0 picks a free port
	Accel    Accel     // "" is Auto
	Snapshot bool      // restore a warmed guest, which is made first if need be; an image that cannot be woken boots cold
	Progress io.Writer // may be nil
	Console  io.Writer // gets what the guest prints; if it is nil, Progress gets the failures of its functions
}

// A VM is a running guest.
type VM struct {
	URL      string        // as in http://127.0.0.1:8080
	Accel    Accel         // never Auto
	BootTime time.Duration // from starting QEMU to the first correct answer
	Restored bool          // The guest came from a snapshot.

	launcher *launcher
	guest    serving
	proxy    *proxy.Proxy
}

// serving holds the guest that the proxy passes requests to.
type serving struct{ atomic.Pointer[guest] }

func (s *serving) Use(ctx context.Context, wake bool) (*proxy.Upstream, func(), error) {
	return s.Load().upstream.Use(ctx, wake)
}

// Start returns a VM that has given the right answer to the manifest's first example. If the manifest has no example,
// or the agent wants a token, the VM has only reported that it is ready. The caller must end it with [VM.Shutdown] or [VM.Kill].
func Start(ctx context.Context, o Options) (*VM, error) { return start(ctx, o, realQEMU) }

func start(ctx context.Context, o Options, h hypervisor) (*VM, error) {
	l, err := newLauncher(o, h)
	if err != nil {
		return nil, err
	}
	defer l.close()
	front, err := l.listen()
	if err != nil {
		return nil, err
	}
	g, err := l.start(ctx)
	if err != nil {
		front.Close()
		return nil, err
	}
	if err := l.checkUnchanged(); err != nil {
		g.kill()
		front.Close()
		return nil, err
	}
	vm := &VM{URL: front.URL(), Accel: l.Accel, BootTime: g.bootTime, Restored: g.restored, launcher: l, proxy: front}
	vm.guest.Store(g)
	front.Serve(&vm.guest)
	return vm, nil
}

// listen opens the proxy's port, with the token hashes of the image. It tells Progress who can use the agent there.
func (l *launcher) listen() (*proxy.Proxy, error) {
	notes, err := imagefile.ReadNotes(l.Image)
	if err != nil {
		return nil, err
	}
	var tokens token.Hashes
	if notes.TokenHashes != "" {
		if tokens, err = token.Parse(notes.TokenHashes); err != nil {
			return nil, fmt.Errorf("%s: %w", imagefile.Manifest(l.Image), err)
		}
	}
	front, err := proxy.Listen(cmp.Or(l.Host, "127.0.0.1"), l.Port, l.Manifest, tokens)
	switch {
	case err != nil:
		return nil, err
	case tokens != nil:
		fmt.Fprintln(l.Progress, "the agent takes a token, so its start is proved by readiness and not by an example")
	case !front.Addr().IP.IsLoopback():
		fmt.Fprintf(l.Progress, "warning: %s is not loopback and the agent takes no token, so anyone who can reach it can use it: "+
			"build the image with --env %s=HASH\n", front.Addr(), token.Variable)
	}
	return front, nil
}

// Serve keeps the guest up until ctx is done, and then shuts it down. It first replaces a guest whose clock is wrong. If the guest dies or
// hangs first, the error has the end of its console. Either way QEMU has ended on return.
func (vm *VM) Serve(ctx context.Context) error {
	if err := vm.replaceIfClockIsWrong(ctx); err != nil && ctx.Err() == nil {
		fmt.Fprintf(vm.launcher.Progress, "warning: the guest with the wrong clock goes on serving, since no other started: %v\n", err)
	}
	if err := vm.guest.Load().watch(ctx); err != nil {
		defer vm.guest.Load().kill()
		vm.proxy.Drain() // The clients that are waiting get 503.
		return err
	}
	return vm.Shutdown()
}

// Shutdown answers the requests that are under way, and then presses the power button.
// A guest that ignores it is killed.
func (vm *VM) Shutdown() error {
	vm.proxy.Drain()
	return vm.guest.Load().powerDown()
}

// Kill ends the VM at once. It does nothing to a VM that has already ended.
func (vm *VM) Kill() {
	vm.guest.Load().kill()
	vm.proxy.Close()
}

// BytesRead returns how much the guest has read from its disk since this VM started.
func (vm *VM) BytesRead() (int64, error) { return vm.guest.Load().process.BytesRead() }

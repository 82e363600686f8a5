// Package boot runs an image under QEMU, behind a port on the host and with no way out for the guest.
package boot

import (
	"cmp"
	"context"
	"fmt"
	"io"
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
	Port     int       // 0 picks a free one
	Accel    Accel     // "" is Auto
	Snapshot bool      // restore a warmed guest, which is made first if need be
	Progress io.Writer // may be nil
	Console  io.Writer // gets what the guest prints; may be nil
}

// A VM is a running guest.
type VM struct {
	URL      string        // as in http://127.0.0.1:8080
	Accel    Accel         // never Auto
	BootTime time.Duration // from starting QEMU to the first correct answer

	guest *guest
	front *proxy.Proxy
}

// Start returns a VM that has given the right answer to the manifest's first example. If there is
// none, or the agent wants a token, it is only ready. The caller must end it with [VM.Shutdown] or [VM.Kill].
func Start(ctx context.Context, o Options) (*VM, error) {
	l, err := newLauncher(o)
	if err != nil {
		return nil, err
	}
	defer l.close()
	front, err := o.listen()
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
	front.Serve(g.upstream)
	return &VM{URL: front.URL(), Accel: l.Accel, BootTime: g.bootTime, guest: g, front: front}, nil
}

func (o Options) listen() (*proxy.Proxy, error) {
	var tokens token.Hashes
	if hashes := imagefile.ReadNotes(o.Image).TokenHashes; hashes != "" {
		var err error
		if tokens, err = token.Parse(hashes); err != nil {
			return nil, fmt.Errorf("%s: %w", imagefile.Manifest(o.Image), err)
		}
	}
	return proxy.Listen(cmp.Or(o.Host, "127.0.0.1"), o.Port, o.Manifest, tokens)
}

// Serve keeps the guest up until ctx is done, and then shuts it down. If the guest dies or
// hangs first, the error has the end of its console. Either way QEMU has ended on return.
func (vm *VM) Serve(ctx context.Context) error {
	if err := vm.guest.watch(ctx); err != nil {
		vm.front.Drain() // The clients that are waiting are told.
		return err
	}
	return vm.Shutdown()
}

// Shutdown answers the requests that are under way, and then presses the power button.
// A guest that ignores it is killed.
func (vm *VM) Shutdown() error {
	vm.front.Drain()
	return vm.guest.powerDown()
}

// Kill ends the VM at once. It is safe on one that has ended.
func (vm *VM) Kill() {
	vm.guest.kill()
	vm.front.Close()
}

// BytesRead returns how much the guest has read from its disk since this VM started.
func (vm *VM) BytesRead() (int64, error) { return vm.guest.process.BytesRead() }

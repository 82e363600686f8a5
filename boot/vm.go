package boot

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/internal/verify"
)

const (
	// shutdownTimeout is the agent's three seconds of draining, and some to spare.
	shutdownTimeout = 6 * time.Second

	// A guest that answers no health check for hungAfter is dead. Even an overloaded one answers in seconds.
	healthInterval = 5 * time.Second
	hungAfter      = 30 * time.Second
)

// A VM is a running guest.
type VM struct {
	URL      string        // as in http://127.0.0.1:8080
	Accel    Accel         // never Auto
	BootTime time.Duration // from starting QEMU to the first correct answer

	process    *qemu.Process
	front      *relay
	qemuAddr   string // where QEMU itself forwards the guest's port
	healthPath string
}

// Serve keeps the guest up until ctx is done, and then shuts it down. If the guest dies or
// hangs first, the error has the end of its console. Either way QEMU has ended on return.
func (vm *VM) Serve(ctx context.Context) error {
	defer vm.Kill()
	watch, stop := context.WithCancel(ctx)
	defer stop()
	hung := make(chan struct{})
	go vm.watchHealth(watch, hung)
	select {
	case <-ctx.Done():
		return vm.Shutdown()
	case <-vm.process.Exited():
		return vm.process.Failure("the guest died")
	case <-hung:
		return vm.process.Failure(fmt.Sprintf("the guest hung: %s has not answered for %s", vm.healthPath, hungAfter))
	}
}

// watchHealth counts failed checks rather than time, so that a host waking from sleep does not kill its guest.
func (vm *VM) watchHealth(ctx context.Context, hung chan<- struct{}) {
	ticker := time.NewTicker(healthInterval)
	defer ticker.Stop()
	for failed := time.Duration(0); failed < hungAfter; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		failed += healthInterval
		if vm.answers(ctx) {
			failed = 0
		}
	}
	close(hung)
}

// answers asks past the relay's queue. A refusal counts too: it comes from a guest that is full, not hung.
func (vm *VM) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, healthInterval)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+vm.qemuAddr+vm.healthPath, nil)
	if err != nil {
		return false
	}
	response, err := verify.Client.Do(request)
	if err == nil {
		response.Body.Close()
	}
	return ctx.Err() == nil
}

// Shutdown presses the power button and waits while the guest drains. A guest that ignores it is killed.
func (vm *VM) Shutdown() error {
	defer vm.Kill()
	if err := vm.process.PowerDown(); err != nil {
		return vm.process.Failure("cannot power the guest down: " + err.Error())
	}
	select {
	case <-vm.process.Exited():
		return nil
	case <-time.After(shutdownTimeout):
		return vm.process.Failure(fmt.Sprintf("the guest did not power down in %s, and was killed", shutdownTimeout))
	}
}

// Kill ends the VM at once. It is safe on one that has ended.
func (vm *VM) Kill() {
	vm.process.Kill()
	vm.front.close()
}

// BytesRead returns how much the guest has read from its disk since this VM started.
func (vm *VM) BytesRead() (int64, error) { return vm.process.BytesRead() }

package boot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/proxy"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

const (
	// powerDownTimeout is an agent's three seconds of draining, and some to spare.
	powerDownTimeout = 6 * time.Second

	// A guest that answers no health check for hungAfter is dead. Even an overloaded guest answers in seconds.
	healthInterval = 5 * time.Second
	hungAfter      = 30 * time.Second
)

// A process is a running QEMU: a [*qemu.Process], except in tests.
type process interface {
	AwaitAnswer(context.Context, time.Duration, qemu.Probe) (time.Duration, error)
	Save(uri string) error
	Restore(uri string) error
	BytesRead() (int64, error)
	PowerDown() error
	Kill()
	Exited() <-chan struct{}
	Failure(cause error) error
}

// A guest is one run of QEMU that has answered.
type guest struct {
	process   process
	upstream  *proxy.Upstream
	url       string // at the port that QEMU forwards, and not at the proxy
	healthURL string
	bootTime  time.Duration
	restored  bool
}

// watch returns nil once ctx is done. If the guest dies or hangs first, QEMU is ended, and the error says so.
func (g *guest) watch(ctx context.Context) error {
	ticker := time.NewTicker(healthInterval)
	defer ticker.Stop()
	// Failed checks are counted rather than timed, so that a host that wakes from sleep does not kill its guest.
	for silence := time.Duration(0); silence < hungAfter; {
		select {
		case <-ctx.Done():
			return nil
		case <-g.process.Exited():
			return g.process.Failure(errors.New("the guest died"))
		case <-ticker.C:
		}
		silence += healthInterval
		if !g.isSilent(ctx) {
			silence = 0
		}
	}
	return g.process.Failure(fmt.Errorf("the guest hung: it has answered no health check for %s", hungAfter))
}

// isSilent reports whether a health check times out. Any other failure comes from a guest that is overloaded, not hung.
func (g *guest) isSilent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, healthInterval)
	defer cancel()
	ask(ctx, http.MethodGet, g.healthURL, nil)
	return errors.Is(ctx.Err(), context.DeadlineExceeded)
}

// ask sends a request with no body, and returns the header of the response.
func ask(ctx context.Context, method, url string, header http.Header) (http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	response, err := verify.Client.Do(request)
	if err != nil {
		return nil, err
	}
	response.Body.Close()
	return response.Header, nil
}

// powerDown presses the power button and waits while the guest drains. A guest that ignores it is killed.
func (g *guest) powerDown() error {
	defer g.kill()
	g.upstream.Close()
	if err := g.process.PowerDown(); err != nil {
		return g.process.Failure(fmt.Errorf("cannot power the guest down: %w", err))
	}
	select {
	case <-g.process.Exited():
		return nil
	case <-time.After(powerDownTimeout):
		return g.process.Failure(fmt.Errorf("the guest did not power down in %s, and was killed", powerDownTimeout))
	}
}

func (g *guest) kill() {
	g.process.Kill()
	g.upstream.Close()
}

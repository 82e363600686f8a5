package boot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// An emulated amd64 guest measures the speed of its clock once, as Nanos boots. If a busy host
// pauses QEMU at that moment, the clock runs fast for good, and every timeout comes early.

var errWrongClock = errors.New("the guest's clock runs at the wrong speed")

const (
	// maxClockError is by what share a guest's clock may be out.
	maxClockError = 0.1
	// maxStarts is how many guests in a row may have a wrong clock. On a very busy host, about one in twenty does.
	maxStarts = 5

	clockInterval, maxClockWait = 200 * time.Millisecond, 20 * time.Second
)

// A reading is the guest's time at some moment between two times of the host.
type reading struct {
	guest          time.Duration
	sent, received time.Time
}

// speedSince returns the least and the most that the guest's clock can have run, for each second of the host's.
func (r reading) speedSince(first reading) (least, most float64) {
	ran := (r.guest - first.guest).Seconds()
	return ran / r.received.Sub(first.sent).Seconds(), ran / r.sent.Sub(first.received).Seconds()
}

// checkClock returns errWrongClock if the clock of the guest at a health route is surely wrong. A slow answer only makes it take longer to be sure.
// A program that does not tell its time is taken to be right.
func checkClock(ctx context.Context, healthURL string) error {
	ctx, cancel := context.WithTimeout(ctx, maxClockWait)
	defer cancel()
	var readings []reading
	for ; ctx.Err() == nil; sleep(ctx, clockInterval) {
		r, err := readClock(ctx, healthURL)
		if errors.Is(err, strconv.ErrSyntax) {
			return nil
		} else if err != nil {
			continue
		}
		for _, earlier := range readings {
			switch least, most := r.speedSince(earlier); {
			case least > 1+maxClockError, most < 1-maxClockError:
				return fmt.Errorf("%w, %.2f times the host's", errWrongClock, least)
			case least >= 1-maxClockError && most <= 1+maxClockError:
				return nil
			}
		}
		readings = append(readings, r)
	}
	return nil
}

func readClock(ctx context.Context, healthURL string) (reading, error) {
	sent := time.Now()
	header, err := ask(ctx, http.MethodGet, healthURL, nil)
	if err != nil {
		return reading{}, err
	}
	nanoseconds, err := strconv.ParseInt(header.Get(protocol.ClockHeader), 10, 64)
	return reading{time.Duration(nanoseconds), sent, time.Now()}, err
}

// launch starts a guest, and starts another in its place if a wrong clock shows by its first answer.
func (l *launcher) launch(ctx context.Context, timeout time.Duration, mode launchMode, from source) (*guest, error) {
	return l.untilClockIsRight(func() (*guest, error) { return l.launchOnce(ctx, timeout, mode, from) })
}

// launchChecked is launch, but checks the clock even if the first answer is right. That takes some more time.
func (l *launcher) launchChecked(ctx context.Context, timeout time.Duration, mode launchMode) (*guest, error) {
	return l.untilClockIsRight(func() (*guest, error) {
		g, err := l.launchOnce(ctx, timeout, mode, l.source())
		if err != nil {
			return nil, err
		}
		if err := checkClock(ctx, g.healthURL); err != nil {
			g.kill()
			return nil, err
		}
		return g, nil
	})
}

func (l *launcher) untilClockIsRight(start func() (*guest, error)) (g *guest, err error) {
	for range maxStarts {
		if g, err = start(); !errors.Is(err, errWrongClock) {
			break
		}
		l.reportWrongClock(err)
	}
	return g, err
}

func (l *launcher) reportWrongClock(err error) {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	fmt.Fprintf(l.Progress, "%s, as can happen on a busy host: starting it again\n", cause)
}

// replaceIfClockIsWrong checks a guest that is already serving. It goes on serving until another is ready.
func (vm *VM) replaceIfClockIsWrong(ctx context.Context) error {
	old, l := vm.guest.Load(), vm.launcher
	if old.restored {
		return nil // Its clock was checked before the snapshot was made.
	}
	checking, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		select {
		case <-old.process.Exited():
		case <-checking.Done():
		}
	}()
	err := checkClock(checking, old.healthURL)
	stop()
	if err == nil {
		return nil
	}
	l.reportWrongClock(err)
	next, err := l.launchChecked(ctx, answerTimeout, cold)
	if err != nil {
		return err
	}
	if err := l.checkUnchanged(); err != nil {
		next.kill()
		return err
	}
	vm.guest.Store(next)
	sleep(ctx, time.Second) // The requests that have just been given to the old guest must reach it before it drains.
	old.powerDown()
	return nil
}

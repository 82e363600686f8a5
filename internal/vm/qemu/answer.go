package qemu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	// retryRefused is the pause after the guest's network refuses a request. The pause is long, because
	// each probe slows the boot. The line that the guest prints once it listens ends the pause early.
	retryRefused = 100 * time.Millisecond
	// retryUnanswered is when to send another probe while one is unanswered. A probe sent before the guest's network is up is lost.
	retryUnanswered = 250 * time.Millisecond
)

// A Probe asks the guest once. It returns false while the guest is not answering yet,
// and an error if the guest has answered wrongly.
type Probe func(context.Context) (answered bool, err error)

// AwaitAnswer returns the time from QEMU's start until the probe is answered. A forwarded
// port accepts connections long before the guest does, so only an answer shows that the guest is up.
// On any error QEMU is ended.
func (p *Process) AwaitAnswer(ctx context.Context, timeout time.Duration, probe Probe) (time.Duration, error) {
	probes, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	type result struct {
		number   int
		answered bool
		err      error
	}
	results := make(chan result)
	retry := time.NewTimer(0)
	// Probes are numbered from one. Once the guest has printed a line and refused a probe, its network is up, and no probe is lost.
	var lastSent, lastRefused int
	var hasPrinted, isNetworkUp bool
	pause := retryRefused
	ask := func() {
		lastSent, pause = lastSent+1, retryRefused
		number := lastSent
		retry.Reset(retryUnanswered)
		go func() {
			answered, err := probe(probes)
			select {
			case results <- result{number, answered, err}:
			case <-probes.Done():
			}
		}()
	}
	for {
		select {
		case <-retry.C:
			ask()
		case <-p.console.line:
			// After this error QEMU pauses rather than exits.
			if strings.Contains(p.console.String(), "KVM internal error") {
				return 0, p.Failure(errors.New("KVM cannot run the guest on this host"))
			}
			// The guest has got further, so it is worth asking at once. But it may be
			// answering the last probe already, and a second one would slow that answer.
			if hasPrinted = true; isNetworkUp && lastRefused < lastSent {
				pause = 0
			} else {
				ask()
			}
		case r := <-results:
			if r.err != nil {
				return 0, p.Failure(r.err)
			}
			if r.answered {
				return time.Since(p.started), nil
			}
			if r.number == lastSent {
				lastRefused, isNetworkUp = r.number, hasPrinted
				retry.Reset(pause)
			}
		case <-p.exited:
			return 0, p.Failure(errors.New("the guest died before it answered"))
		case <-probes.Done():
			err := p.Failure(fmt.Errorf("the guest gave no answer in %s", timeout))
			return 0, cmp.Or(context.Cause(ctx), err)
		}
	}
}

package qemu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// retryRefused is the pause after the guest refuses a probe. The pause is long, because
// each probe slows the boot. The line that the guest prints once it listens ends the pause early.
const retryRefused = 100 * time.Millisecond

// networkUp is in the line that Nanos prints once it has an address.
const networkUp = ": assigned "

// A Probe asks the guest once. It returns false while the guest is not answering yet,
// and an error if the guest has answered wrongly.
type Probe func(context.Context) (answered bool, err error)

// AwaitAnswer returns the time from QEMU's start until the probe is answered. A forwarded
// port accepts connections long before the guest does, so only an answer shows that the guest is up.
// On any error QEMU is ended.
//
// QEMU would keep a request that came before the guest's network, and deliver it seconds later. So no probe
// is sent until then. Nor are two sent at once, since the second would slow the answer to the first.
func (p *Process) AwaitAnswer(ctx context.Context, timeout time.Duration, probe Probe) (time.Duration, error) {
	probes, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	type result struct {
		answered bool
		err      error
	}
	results, retry := make(chan result, 1), time.NewTimer(0)
	isAsking, pause := false, retryRefused
	for {
		select {
		case <-retry.C:
			if p.isNetworkUp && !isAsking {
				isAsking, pause = true, retryRefused
				go func() {
					answered, err := probe(probes)
					results <- result{answered, err}
				}()
			}
		case <-p.console.line:
			text := p.console.String()
			if strings.Contains(text, "KVM internal error") { // After this error QEMU pauses rather than exits.
				return 0, p.Failure(errors.New("KVM cannot run the guest on this host"))
			}
			// The guest has got further, so it is worth asking at once, or as soon as the last probe is refused.
			p.isNetworkUp, pause = p.isNetworkUp || strings.Contains(text, networkUp), 0
			retry.Reset(0)
		case r := <-results:
			if r.err != nil {
				return 0, p.Failure(r.err)
			}
			if r.answered {
				return time.Since(p.started), nil
			}
			isAsking = false
			retry.Reset(pause)
		case <-p.exited:
			return 0, p.Failure(errors.New("the guest died before it answered"))
		case <-probes.Done():
			err := p.Failure(fmt.Errorf("the guest gave no answer in %s", timeout))
			return 0, cmp.Or(context.Cause(ctx), err)
		}
	}
}

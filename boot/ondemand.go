package boot

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/vm/proxy"
)

// After a failure the guest is started again in minBackOff. The delay doubles with each failure in a
// row, up to maxBackOff. A guest that runs for longer than maxBackOff resets the delay.
const (
	minBackOff = 100 * time.Millisecond
	maxBackOff = 10 * time.Second
)

// A Standby holds an agent's port, and runs its guest only while there are requests.
type Standby struct {
	URL      string        // as in http://127.0.0.1:8080
	Accel    Accel         // never Auto
	BootTime time.Duration // how long the trial start took
	Restored bool          // The guests come from a snapshot.

	launcher *launcher
	proxy    *proxy.Proxy
	demand   *demand
	idle     time.Duration
}

// OnDemand does all that can be done before a client comes: it checks the image, tries the
// accelerator, and makes the snapshot and restores it once. Then it opens the port, with no guest running.
// The caller must call [Standby.Serve]. A guest is powered down once it has had no request for idle.
// Every guest is of the image as it is now, whatever becomes of the image's files.
func OnDemand(ctx context.Context, o Options, idle time.Duration) (*Standby, error) {
	return onDemand(ctx, o, idle, realQEMU)
}

func onDemand(ctx context.Context, o Options, idle time.Duration, h hypervisor) (*Standby, error) {
	if idle <= 0 {
		return nil, fmt.Errorf("the idle time is %s, want more than zero", idle)
	}
	o.Snapshot = true
	l, err := newLauncher(o, h)
	if err != nil {
		return nil, err
	}
	s := &Standby{launcher: l, demand: newDemand(), idle: idle}
	if err := s.prepare(ctx); err != nil {
		l.close()
		return nil, err
	}
	return s, nil
}

func (s *Standby) prepare(ctx context.Context) error {
	l := s.launcher
	// The first guest settles the accelerator, and so which snapshot to hold. The second shows that the held files work.
	trial, err := l.start(ctx)
	if err != nil {
		return err
	}
	trial.kill()
	if err := l.hold(ctx); err != nil {
		return err
	}
	proof, err := l.start(ctx)
	if err != nil {
		return err
	}
	defer proof.kill()
	if s.proxy, err = l.listen(); err != nil {
		return err
	}
	if err := cmp.Or(s.proxy.CopyOpenPages(ctx, proof.upstream), l.checkUnchanged()); err != nil {
		s.proxy.Close()
		return err
	}
	s.URL, s.Accel, s.BootTime, s.Restored = s.proxy.URL(), l.Accel, proof.bootTime, proof.restored
	return nil
}

// Serve wakes the guest for its clients until ctx is done. It then answers the requests that are
// under way and powers the guest down. Each failure of the guest is written to Progress.
func (s *Standby) Serve(ctx context.Context) {
	defer s.launcher.close()
	s.proxy.Serve(s.demand)
	// The guest is needed until the proxy has drained, which is after ctx ends.
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	var supervisor sync.WaitGroup
	supervisor.Go(func() { s.supervise(running) })
	<-ctx.Done()
	s.proxy.Drain()
	stop()
	supervisor.Wait()
}

// supervise runs a guest whenever a request wants one, and starts it again after a failure.
func (s *Standby) supervise(ctx context.Context) {
	for s.demand.await(ctx) {
		for backOff := minBackOff; ctx.Err() == nil; backOff = min(2*backOff, maxBackOff) {
			ranFor, err := s.runUntilIdle(ctx)
			if err == nil || ctx.Err() != nil {
				break
			}
			if ranFor > maxBackOff {
				backOff = minBackOff
			}
			s.demand.withdraw(err)
			fmt.Fprintf(s.launcher.Progress, "%v\nstarting the guest again in %s\n", err, backOff)
			sleep(ctx, backOff)
		}
	}
}

// runUntilIdle starts a guest, and powers it down once it is idle or ctx ends. It returns an error if the guest does not start, or dies.
func (s *Standby) runUntilIdle(ctx context.Context) (ranFor time.Duration, err error) {
	g, err := s.launcher.start(ctx)
	if err != nil {
		return 0, err
	}
	defer g.kill()
	started := time.Now()
	s.demand.offer(g.upstream)
	how := "booted"
	if g.restored {
		how = "restored"
	}
	fmt.Fprintf(s.launcher.Progress, "awake: %s in %d ms\n", how, g.bootTime.Milliseconds())

	awake, fallAsleep := context.WithCancel(ctx)
	var idleWatcher sync.WaitGroup
	idleWatcher.Go(func() {
		defer fallAsleep()
		for left := s.idle; left > 0 && sleep(awake, left); {
			left = s.demand.withdrawIfIdle(s.idle)
		}
	})
	err = g.watch(awake)
	fallAsleep()
	idleWatcher.Wait()
	if err != nil {
		return time.Since(started), err
	}
	s.demand.peeks.Wait()
	if err := g.powerDown(); err != nil {
		fmt.Fprintln(s.launcher.Progress, err) // Nobody was using the guest, so nothing is lost.
	}
	fmt.Fprintln(s.launcher.Progress, "asleep")
	return 0, nil
}

// sleep waits for the duration. It returns false if ctx ends first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

package qemu

import (
	"context"
	"io"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// TestWhenProbesAreSent plays a guest on a simulated clock. Its network is up at 180 ms, and it prints a line then and when it is ready.
// A refusal takes it 10 ms, and an answer 150. All the times are in milliseconds.
func TestWhenProbesAreSent(t *testing.T) {
	for name, tc := range map[string]struct {
		listens, ready int64
		want           []int64
	}{
		"the line ends a pause":                  {440, 450, []int64{180, 290, 400, 450}},
		"a probe that is being answered is left": {390, 420, []int64{180, 290, 400}},
		"a probe that came too soon is repeated": {402, 405, []int64{180, 290, 400, 410}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := &Process{console: newConsole(io.Discard), started: time.Now()}
				for _, at := range []int64{180, tc.ready} {
					time.AfterFunc(time.Duration(at)*time.Millisecond, func() { io.WriteString(p.console, "en1: assigned 10.0.2.15\n") })
				}
				io.WriteString(p.console, "qemu: warning: this is not the guest's line\n")
				var mu sync.Mutex
				var sent []int64
				_, err := p.AwaitAnswer(t.Context(), time.Minute, func(context.Context) (bool, error) {
					now := time.Since(p.started).Milliseconds()
					mu.Lock()
					sent = append(sent, now)
					mu.Unlock()
					if now < tc.listens {
						time.Sleep(10 * time.Millisecond)
					} else {
						time.Sleep(150 * time.Millisecond)
					}
					return now >= tc.listens, nil
				})
				if err != nil || !slices.Equal(sent, tc.want) {
					t.Errorf("probes were sent at %v (error %v), want %v", sent, err, tc.want)
				}
			})
		})
	}
}

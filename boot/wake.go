package boot

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

// errCannotPark is for a program that does not know the request to park.
var errCannotPark = errors.New("its program cannot be woken with fresh randomness and the time: " +
	"build it again with this version, or see docs/own-agent.md if it has a server of its own")

// maxWakeTrip bounds how far a woken guest's clock can be behind. After a slower request the time is sent again.
const maxWakeTrip = 500 * time.Millisecond

// park asks a guest to serve nobody until it is woken.
func (g *guest) park(ctx context.Context) error {
	state, err := tell(ctx, g.url+protocol.ParkPath, http.Header{})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if state != protocol.Parked {
		return errCannotPark
	}
	return nil
}

// wakeThen returns a probe that wakes a restored guest, and only then asks it for an answer.
func wakeThen(url string, probe qemu.Probe) qemu.Probe {
	key := rand.Text()
	var isAwake atomic.Bool
	return func(ctx context.Context) (bool, error) {
		for !isAwake.Load() {
			sent := time.Now()
			state, err := tell(ctx, url+protocol.WakePath, http.Header{
				protocol.WakeKeyHeader:  {key},
				protocol.WakeTimeHeader: {strconv.FormatInt(sent.UnixNano(), 10)},
			})
			switch {
			case err != nil:
				return false, nil // The guest is not running yet.
			case state != protocol.Awake:
				return false, errors.New("the restored guest refused to be woken")
			case time.Since(sent) <= maxWakeTrip:
				isAwake.Store(true)
			}
		}
		return probe(ctx)
	}
}

// tell sends a request to park or to wake, and returns the state that the guest reports, if any.
func tell(ctx context.Context, url string, header http.Header) (state string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, nil)
	if err != nil {
		return "", err
	}
	request.Header = header
	response, err := verify.Client.Do(request)
	if err != nil {
		return "", err
	}
	response.Body.Close()
	return response.Header.Get(protocol.StateHeader), nil
}

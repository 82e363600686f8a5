package boot

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

// errCannotPark is for a program that does not know the request to park.
var errCannotPark = errors.New("its program cannot be woken with fresh randomness and the time: " +
	"build it again with this version, or see docs/own-agent.md if it has a server of its own")

// maxWakeTrip bounds how far a woken guest's clock can be behind. After a slower request the time is sent again.
const maxWakeTrip = 500 * time.Millisecond

// park asks a guest to serve nobody until it is woken. A request that gets no answer is sent again,
// because errCannotPark is recorded with the image, and one lost request must not make it boot cold for good.
func (g *guest) park(ctx context.Context) error {
	const tries = 3
	for range tries {
		reply, err := ask(ctx, http.MethodPost, g.url+protocol.ParkPath, nil)
		if reply.Get(protocol.StateHeader) == protocol.Parked {
			return nil
		}
		if err == nil {
			break
		}
	}
	return cmp.Or(context.Cause(ctx), errCannotPark)
}

// wakeThen returns a probe that wakes a restored guest, and only then asks it for an answer.
func wakeThen(url string, probe qemu.Probe) qemu.Probe {
	key, isAwake := rand.Text(), false
	return func(ctx context.Context) (bool, error) {
		for !isAwake {
			sent := time.Now()
			trip, cancel := context.WithTimeout(ctx, 2*maxWakeTrip) // QEMU would take seconds to send a lost packet again.
			reply, err := ask(trip, http.MethodPost, url+protocol.WakePath, http.Header{
				protocol.WakeKeyHeader:  {key},
				protocol.WakeTimeHeader: {strconv.FormatInt(sent.UnixNano(), 10)},
			})
			cancel()
			switch {
			case err != nil:
				return false, nil // The guest is not running yet.
			case reply.Get(protocol.StateHeader) != protocol.Awake:
				return false, errors.New("the restored guest refused to be woken")
			case time.Since(sent) <= maxWakeTrip:
				isAwake = true
			}
		}
		return probe(ctx)
	}
}

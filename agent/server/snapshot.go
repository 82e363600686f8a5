package server

import (
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/restore"
)

// serveUnrouted answers the host's requests to park and to wake. To anyone else their paths are as unknown as any other.
func (s *server) serveUnrouted(ctx *fasthttp.RequestCtx) error {
	err, state := restore.ErrNotAllowed, protocol.Parked
	switch path := string(ctx.Path()); {
	case !ctx.IsPost():
	case path == protocol.ParkPath:
		err = s.guard.Park()
	case path == protocol.WakePath:
		err, state = s.wake(&ctx.Request.Header), protocol.Awake
	}
	if err == restore.ErrNotAllowed {
		return s.errNotFound()
	}
	if err == nil {
		ctx.Response.Header.Set(protocol.StateHeader, state)
		ctx.SetStatusCode(fasthttp.StatusNoContent)
	}
	return err
}

func (s *server) wake(header *fasthttp.RequestHeader) error {
	nanoseconds, err := strconv.ParseInt(string(header.Peek(protocol.WakeTimeHeader)), 10, 64)
	if err != nil {
		return restore.ErrNotAllowed
	}
	return s.guard.Wake(string(header.Peek(protocol.WakeKeyHeader)), time.Unix(0, nanoseconds))
}

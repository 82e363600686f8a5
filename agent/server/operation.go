package server

import (
	"runtime"
	"unsafe"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// operationHandler takes a request through admission: memory for its body, then a CPU, then
// memory for its answer. At each step it may be refused.
func (s *server) operationHandler(op Operation, isMain bool) handler {
	return func(ctx *fasthttp.RequestCtx) error {
		if s.draining.Load() {
			return protocol.Draining
		}
		if s.isStuck() {
			return protocol.Stuck
		}
		header := &ctx.Request.Header
		if err := checkEncoding(header); err != nil {
			return err
		}
		s.metrics.inFlight.Add(1)
		defer s.metrics.inFlight.Add(-1)

		up := upload{conn: connOf(ctx), stream: ctx.RequestBodyStream(), announced: header.ContentLength(), admission: s.admission}
		defer up.share.release()
		if hasBody(header) {
			if err := up.read(s.budget); err != nil {
				return err
			}
			up.conn.Linger = false
			if s.logRequests {
				ctx.SetUserValue(bodyBytesKey{}, up.body.Len())
			}
		}

		worker, err := s.budget.workers.take(s.admission, 1)
		if err != nil {
			return err
		}
		defer worker.release()
		// Some clients close their side once they have sent everything, and still want the answer.
		// So a half-close counts as leaving only if the request has had to wait.
		if (up.share.waited || worker.waited) && up.conn.HasLeft() {
			return protocol.Abandoned
		}
		c := &call{server: s, client: up.conn, bodyBytes: up.body.Len(), held: [2]share{worker, up.share}}
		if c.bodyBytes > smallBytes && s.budget.queueHasFilledMemory() {
			return protocol.Full // Refusing at once keeps the queue moving until there is room again.
		}
		worker, up.share = share{}, share{} // They are the call's now.
		return s.work(ctx, c, op, requestOf(ctx, up.body.Bytes(), isMain))
	}
}

// requestOf returns a request that shares no memory with ctx, since its function may outlive ctx.
func requestOf(ctx *fasthttp.RequestCtx, body []byte, takesText bool) *Request {
	request := &Request{
		body:      unsafe.String(unsafe.SliceData(body), len(body)), // Nothing writes to it again, so no copy is needed.
		media:     parseContentType(string(ctx.Request.Header.ContentType())),
		takesText: takesText,
	}
	request.query.ParseBytes(ctx.URI().QueryString())
	return request
}

// work runs the operation, and returns when it has an answer, an error or a first event.
func (s *server) work(ctx *fasthttp.RequestCtx, c *call, op Operation, request *Request) error {
	if c.bodyBytes > ordinaryBodyBytes {
		// A large request allocates faster than the collector can follow on one CPU,
		// so it starts from a clean heap.
		runtime.GC()
	}
	if op.Streams && prefersEvents(string(ctx.Request.Header.Peek(fasthttp.HeaderAccept))) {
		c.events = &stream{isLive: ctx.Request.Header.IsHTTP11(), taken: make(chan struct{}, 1)}
		ctx.Response.Header.Set(fasthttp.HeaderCacheControl, "no-cache")
	}
	c.start(op, request)
	_, err := c.wait()
	if c.events != nil && c.events.isLive && c.events.hasPending() {
		notify(c.changed)         // The body waits again, and must learn the same.
		s.metrics.inFlight.Add(1) // until the body is closed
		ctx.SetContentType(typeEvents)
		ctx.SetBodyStream(&eventBody{call: c}, -1)
		return nil
	}
	defer c.markServed()
	if err != nil {
		return err
	}
	return c.send(&ctx.Response)
}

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
		return s.work(ctx, op, isMain, up.body.Bytes())
	}
}

func (s *server) work(ctx *fasthttp.RequestCtx, op Operation, isMain bool, body []byte) error {
	if len(body) > smallBytes && s.budget.queueHasFilledMemory() {
		return protocol.Full // Refusing at once keeps the queue moving until there is room again.
	}
	if len(body) > ordinaryBodyBytes {
		// A large request allocates faster than the collector can follow on one CPU,
		// so it starts from a clean heap.
		runtime.GC()
	}
	answer, err := op.answer(&Request{
		body:      unsafe.String(unsafe.SliceData(body), len(body)), // Nothing writes to it again, so no copy is needed.
		media:     parseContentType(string(ctx.Request.Header.ContentType())),
		query:     ctx.QueryArgs(),
		takesText: isMain,
	})
	if err != nil {
		return err
	}
	return s.send(ctx, answer, len(body))
}

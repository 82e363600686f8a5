package agent

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"unsafe"

	"github.com/valyala/fasthttp"
)

// An operation turns a request body into an answer. It may consult the header and query of req.
type operation func(body string, req *fasthttp.Request) (answer, error)

// An answer is a result that has yet to be written.
type answer struct {
	write  func(*encoder)
	size   int  // about how many bytes it holds until then
	events bool // server-sent events rather than JSON
}

// Call runs the operation of that name in the manifest on a JSON request, with the decoding
// and limits of its route, and returns the JSON response.
func Call(name string, request []byte) ([]byte, error) {
	var op operation
	switch name {
	case "summarize":
		op = runSummarize
	case "compose":
		op = runCompose
	case "digest":
		op = runDigest
	default:
		return nil, fmt.Errorf("no operation is named %q", name)
	}
	if len(request) > MaxBodyBytes {
		return nil, errTooLarge
	}
	ans, err := op(string(request), new(fasthttp.Request))
	if err != nil {
		return nil, err
	}
	var response bytes.Buffer
	_, err = encode(&response, ans.write)
	return response.Bytes(), err
}

// operate serves op within the budget.
func (s *server) operate(op operation) handler {
	return func(ctx *fasthttp.RequestCtx, c *conn) error {
		if s.draining.Load() {
			return errDraining
		}
		s.metrics.inFlight.Add(1)
		defer s.metrics.inFlight.Add(-1)

		up := upload{conn: c, stream: ctx.RequestBodyStream(), cutoff: s.cutoff}
		defer up.share.release()
		if hasBody(&ctx.Request.Header) {
			if err := up.read(s.budget, ctx.Request.Header.ContentLength()); err != nil {
				return err
			}
			c.linger = false
		}
		ans, err := s.work(op, up.body.Bytes(), &ctx.Request)
		if err != nil {
			return err
		}
		return s.send(ctx, ans)
	}
}

func (s *server) work(op operation, body []byte, req *fasthttp.Request) (answer, error) {
	worker, err := s.budget.workers.take(s.cutoff, 1)
	if err != nil {
		return answer{}, err
	}
	defer worker.release()
	if len(body) > smallBytes && s.budget.short() {
		return answer{}, errFull // at once, so that the queue moves until there is room again
	}
	if len(body) > ordinaryBodyBytes {
		// A large request allocates faster than the collector can follow on one CPU,
		// so it starts from a clean heap.
		runtime.GC()
	}
	// The body is never written to again, so it can be a string without a copy.
	return op(unsafe.String(unsafe.SliceData(body), len(body)), req)
}

// send writes a small answer at once. A large one is written as the client reads it,
// and holds a share of the budget until then.
func (s *server) send(ctx *fasthttp.RequestCtx, ans answer) error {
	stream := &answerStream{write: ans.write}
	if ans.size > smallBytes {
		var ok bool
		if stream.share, ok = s.budget.answers.tryTake(ans.size); !ok {
			return errFull
		}
	}
	ctx.SetContentType(typeJSON)
	if ans.events {
		ctx.SetContentType(typeEvents)
		ctx.Response.Header.Set(fasthttp.HeaderCacheControl, "no-cache")
	} else if ans.size <= smallBytes {
		_, err := stream.WriteTo(ctx)
		return err
	}
	size := int64(-1)                   // chunked
	if !ctx.Request.Header.IsHTTP11() { // which has no chunks, and is what nginx speaks by default
		size, _ = stream.WriteTo(io.Discard)
	}
	ctx.SetBodyStream(stream, int(size))
	return nil
}

// An answerStream is a fasthttp.BodyWriterTo, which unlike a stream writer runs on the
// connection's own goroutine, and is closed however the response ends.
type answerStream struct {
	write func(*encoder)
	share share
}

func (a *answerStream) WriteTo(w io.Writer) (int64, error) { return encode(w, a.write) }
func (a *answerStream) SupportsBodyWriteTo() bool          { return true }
func (a *answerStream) Read([]byte) (int, error)           { return 0, io.ErrNoProgress }

func (a *answerStream) Close() error {
	a.share.release()
	return nil
}

package server

import (
	"bytes"
	"io"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// An Answer is a result that has yet to be written. Escapes can make JSON ten times the size
// of its request, so a large answer is never held whole: it is written once to measure it,
// and again as the client reads it. Its functions must write the same each time.
type Answer struct {
	// Members writes the members of the response object.
	Members func(*Writer)
	// Warning, unless it is empty, becomes the last member, "warning".
	Warning string
	// Events calls [Writer.Event] for each server-sent event that comes before "done", whose
	// data is the response. If it is nil, the answer is JSON whatever the client prefers.
	Events func(*Writer)
}

// JSON returns the response that a route gives for this answer.
func (a Answer) JSON() []byte {
	var response bytes.Buffer
	writeTo(&response, a.writeJSON)
	return response.Bytes()
}

func (a Answer) writeJSON(w *Writer) { w.object(a.writeMembers) }

func (a Answer) writeEvents(w *Writer) {
	a.Events(w)
	w.Event("done", a.writeMembers)
}

func (a Answer) writeMembers(w *Writer) {
	if a.Members != nil {
		a.Members(w)
	}
	if a.Warning != "" {
		w.String("warning", a.Warning)
	}
}

// send makes the answer the response. A large answer holds a share of the budget until the client has read it.
func (s *server) send(ctx *fasthttp.RequestCtx, answer Answer, bodyBytes int) error {
	write, contentType := answer.writeJSON, typeJSON
	if answer.Events != nil && prefersEvents(string(ctx.Request.Header.Peek(fasthttp.HeaderAccept))) {
		write, contentType = answer.writeEvents, typeEvents
		ctx.Response.Header.Set(fasthttp.HeaderCacheControl, "no-cache")
	}
	ctx.SetContentType(contentType)
	size, err := writeTo(&smallBody{response: &ctx.Response}, write)
	if size <= smallBytes || err != nil {
		return err
	}
	// What the answer keeps alive is no larger than its JSON, unless it points into the request's body.
	var held share
	if !s.budget.readers.MakeRoom(s.admission, func() bool {
		held, err = s.budget.answers.take(s.admission, max(int(size), bodyBytes))
		return err == nil
	}) {
		return err
	}
	ctx.SetBodyStream(&answerStream{write, held, s.budget.readers.Add(connOf(ctx).Drop)}, int(size))
	return nil
}

// A smallBody is a writer that fills the response's body, until the bytes written are more than smallBytes.
// It fails once they are more than any answer may have.
type smallBody struct {
	response *fasthttp.Response
	size     int
}

func (b *smallBody) Write(p []byte) (int, error) {
	b.size += len(p)
	if b.size <= smallBytes {
		b.response.AppendBody(p)
	} else if b.size > capacity.MaxAnswerBytes {
		return 0, errLargeAnswer
	}
	return len(p), nil
}

// An answerStream is a fasthttp.BodyWriterTo. Unlike fasthttp's stream writer, it runs on the
// connection's own goroutine, and is closed however the response ends.
type answerStream struct {
	write func(*Writer)
	share share
	done  func()
}

func (a *answerStream) WriteTo(out io.Writer) (int64, error) { return writeTo(out, a.write) }
func (a *answerStream) SupportsBodyWriteTo() bool            { return true }

// Read is never called, but fasthttp takes the stream as an io.Reader.
func (a *answerStream) Read([]byte) (int, error) { return 0, io.ErrNoProgress }

func (a *answerStream) Close() error {
	a.share.release()
	a.done()
	return nil
}

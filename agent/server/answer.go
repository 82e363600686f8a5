package server

import (
	"bytes"
	"context"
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
}

// JSON returns the response that a route gives for this answer.
func (a Answer) JSON() []byte {
	var response bytes.Buffer
	writeTo(&response, a.writeJSON)
	return response.Bytes()
}

func (a Answer) writeJSON(w *Writer) { w.object(a.writeMembers) }

func (a Answer) writeDone(w *Writer) { w.event("done", a.writeMembers) }

func (a Answer) writeMembers(w *Writer) {
	if a.Members != nil {
		a.Members(w)
	}
	if a.Warning != "" {
		w.String("warning", a.Warning)
	}
}

// requestKey is the key under which an operation's context holds its request.
type requestKey struct{}

// AddMembers has the answer of the operation that got ctx end with more members. It is for a list that is too
// long to hold as a slice in a small guest. members must write the same each time, as for an [Answer].
func AddMembers(ctx context.Context, members func(*Writer)) {
	if r, ok := ctx.Value(requestKey{}).(*Request); ok {
		r.addedMembers = members
	}
}

// WithMembers returns the answer with more members after its own.
func (a Answer) WithMembers(more func(*Writer)) Answer {
	own := a.Members
	a.Members = func(w *Writer) {
		own(w)
		more(w)
	}
	return a
}

// send makes the answer of a call that has returned the response.
func (c *call) send(response *fasthttp.Response) error {
	write, contentType := c.answer.writeJSON, typeJSON
	if c.events != nil {
		events := c.events.take(nil)
		contentType, write = typeEvents, func(w *Writer) {
			w.flushed(events)
			c.answer.writeDone(w)
		}
	}
	body, err := c.measure(write)
	if err != nil {
		return err
	}
	response.Header.SetContentType(contentType)
	if body.size <= smallBytes {
		response.SetBodyRaw(body.bytes)
	} else {
		response.SetBodyStream(body, body.size)
	}
	return nil
}

// measure writes an answer once, to find its size and its faults. A large answer holds a share of the budget until it is closed.
func (c *call) measure(write func(*Writer)) (*answerBody, error) {
	s, body := c.server, &answerBody{write: write}
	_, err := writeTo(&body.smallBody, write)
	if body.size <= smallBytes || err != nil {
		return body, c.forClient(err)
	}
	// What the answer keeps alive is no larger than its JSON, unless it points into the request's body.
	if !s.budget.readers.MakeRoom(s.admission, func() bool {
		body.share, err = s.budget.answers.take(s.admission, max(body.size, c.bodyBytes))
		return err == nil
	}) {
		return nil, err
	}
	body.bytes, body.reader = nil, s.budget.readers.Add(c.client.Drop)
	return body, nil
}

// A smallBody is a writer that keeps the bytes written, until they are more than smallBytes.
// It fails once they are more than any answer may have.
type smallBody struct {
	bytes []byte
	size  int
}

func (b *smallBody) Write(p []byte) (int, error) {
	b.size += len(p)
	if b.size <= smallBytes {
		b.bytes = append(b.bytes, p...)
	} else if b.size > capacity.MaxAnswerBytes {
		return 0, errLargeAnswer
	}
	return len(p), nil
}

// An answerBody is an answer that has been measured.
type answerBody struct {
	bodyWriter
	smallBody
	write  func(*Writer)
	share  share
	reader *capacity.Reader // nil for a small answer
}

func (a *answerBody) WriteTo(out io.Writer) (int64, error) {
	if a.reader != nil {
		out = watchedWriter{out, a.reader}
	}
	return writeTo(out, a.write)
}

func (a *answerBody) Close() error {
	if a.reader != nil {
		a.share.release()
		a.reader.Remove()
	}
	return nil
}

// A watchedWriter tells a reader of each write that its client has taken.
type watchedWriter struct {
	out    io.Writer
	reader *capacity.Reader
}

func (w watchedWriter) Write(p []byte) (int, error) {
	defer w.reader.Moved()
	return w.out.Write(p)
}

// A bodyWriter makes a type with a WriteTo method a fasthttp.BodyWriterTo. Unlike fasthttp's stream
// writer, such a body runs on the connection's own goroutine, and is closed however the response ends.
type bodyWriter struct{}

func (bodyWriter) SupportsBodyWriteTo() bool { return true }

// Read is never called, but fasthttp takes a body as an io.Reader.
func (bodyWriter) Read([]byte) (int, error) { return 0, io.ErrNoProgress }

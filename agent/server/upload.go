package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
)

// chunked is the Content-Length that fasthttp gives a body whose size was not announced.
const chunked = -1

func hasBody(header *fasthttp.RequestHeader) bool {
	return header.ContentLength() > 0 || header.ContentLength() == chunked
}

// An upload is a request body, read in stages so that memory is taken only as it proves needed.
type upload struct {
	conn      *conn.Conn
	stream    io.Reader
	announced int // the Content-Length, or chunked
	admission context.Context

	body     bytes.Buffer
	share    share
	complete bool
}

// read reads the whole body. The first smallBytes come before any share of the budget is
// taken, so a client that only announces a body holds no shared memory.
func (u *upload) read(b *budget) error {
	if u.announced > capacity.MaxBodyBytes {
		return protocol.TooLarge
	}
	u.conn.Enter(conn.StartingBody)
	u.reserve(min(max(u.announced, 0), smallBytes))
	if err := u.readUpTo(smallBytes); err != nil {
		return err
	}
	u.conn.Enter(conn.Serving)

	// A chunked body is taken to be of ordinary size, until it proves larger.
	if !u.complete && u.announced <= ordinaryBodyBytes {
		if err := u.readWithin(b.ordinary, ordinaryBodyBytes); err != nil {
			return err
		}
	}
	if !u.complete {
		if err := u.readWithin(b.large, capacity.MaxBodyBytes); err != nil {
			return err
		}
	}
	switch {
	case !u.complete:
		return protocol.TooLarge
	case u.body.Len() < u.announced:
		return protocol.BrokenBody
	}
	return nil
}

// readWithin replaces the upload's share by a share of p, and reads a body of up to size bytes.
func (u *upload) readWithin(p *pool, size int) error {
	if u.announced != chunked {
		size = u.announced
	}
	asked := time.Now()
	larger, err := p.take(u.admission, size)
	if err != nil {
		return err
	}
	u.conn.Extend(time.Since(asked))
	u.share.release()
	u.share = larger
	// Most chunked bodies are far smaller than the ordinary limit, so their buffer grows as the bytes arrive.
	if u.announced != chunked || size > ordinaryBodyBytes {
		u.reserve(size)
	}
	return u.readUpTo(size)
}

// reserve makes room for a body of that size, and for the buffer's last read, which finds the end of the body.
func (u *upload) reserve(size int) { u.body.Grow(size - u.body.Len() + 2*bytes.MinRead) }

// readUpTo reads until the body ends or is longer than size.
func (u *upload) readUpTo(size int) error {
	_, err := io.CopyN(&u.body, u.stream, int64(size+1-u.body.Len()))
	switch {
	case err == nil:
		return nil
	case err == io.EOF:
		u.complete = true
		return nil
	case u.admission.Err() != nil:
		return protocol.Draining
	case errors.Is(err, os.ErrDeadlineExceeded):
		return protocol.TooSlow
	}
	return protocol.BrokenBody
}

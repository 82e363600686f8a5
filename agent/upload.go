package agent

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"github.com/valyala/fasthttp"
)

// An upload is a request body, read in stages so that memory is taken only as it proves needed.
type upload struct {
	conn   *conn
	stream io.Reader
	cutoff context.Context
	body   bytes.Buffer
	share  share
	done   bool
}

// read reads the whole body. The first smallBytes come before any share of the budget is
// taken, so a client that only announces a body holds nothing.
func (u *upload) read(b *budget, announced int) error {
	if announced > MaxBodyBytes {
		return errTooLarge
	}
	u.conn.table.enter(u.conn, uploading)
	u.reserve(min(max(announced, 0), smallBytes))
	err := u.readUpTo(smallBytes)
	u.conn.table.enter(u.conn, serving)

	chunked := announced < 0
	if err == nil && !u.done && chunked {
		err = u.readWithin(b.ordinary, ordinaryBodyBytes, false)
		announced = MaxBodyBytes
	}
	switch {
	case err != nil || u.done:
	case announced <= ordinaryBodyBytes:
		err = u.readWithin(b.ordinary, announced, true)
	default:
		err = u.readWithin(b.large, announced, true)
	}

	switch {
	case err != nil:
		return err
	case !u.done:
		return errTooLarge
	case !chunked && u.body.Len() < announced:
		return errBrokenBody
	}
	return nil
}

// readWithin trades the upload's share for size bytes of p, and reads up to that size.
func (u *upload) readWithin(p *pool, size int, preallocate bool) error {
	larger, err := p.take(u.cutoff, size)
	if err != nil {
		return err
	}
	u.share.release()
	u.share = larger
	if preallocate {
		u.reserve(size)
	}
	return u.readUpTo(size)
}

// reserve makes room for a body of that size, and for the buffer's last read, which finds the end.
func (u *upload) reserve(size int) { u.body.Grow(size - u.body.Len() + 2*bytes.MinRead) }

// readUpTo reads until the body ends or is longer than size.
func (u *upload) readUpTo(size int) error {
	_, err := io.CopyN(&u.body, u, int64(size+1-u.body.Len()))
	switch {
	case err == nil:
		return nil
	case err == io.EOF:
		u.done = true
		return nil
	case u.cutoff.Err() != nil:
		return errDraining
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errTooSlow
	}
	return errBrokenBody
}

// Read reads the stream at the connection's pace.
func (u *upload) Read(p []byte) (int, error) {
	return u.conn.paced(u.conn.SetReadDeadline, func() (int, error) {
		if err := u.cutoff.Err(); err != nil {
			return 0, err
		}
		return u.stream.Read(p)
	})
}

func hasBody(header *fasthttp.RequestHeader) bool {
	const chunked = -1
	return header.ContentLength() > 0 || header.ContentLength() == chunked
}

package agent

import (
	"io"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// flushBytes is how much an encoder gathers before it writes. An answer can be ten times the
// size of its request, so it is never held whole.
const flushBytes = 16 << 10

// An encoder writes JSON in pieces. After a failed write it drops the rest.
type encoder struct {
	w       io.Writer
	buf     []byte
	written int64
	err     error
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// encode sends to w what write puts in the encoder.
func encode(w io.Writer, write func(*encoder)) (int64, error) {
	e := encoders.Get().(*encoder)
	defer func() {
		*e = encoder{buf: e.buf[:0]}
		encoders.Put(e)
	}()
	e.w = w
	write(e)
	e.flush()
	return e.written, e.err
}

func (e *encoder) flush() {
	if e.err == nil && len(e.buf) > 0 {
		var n int
		n, e.err = e.w.Write(e.buf)
		e.written += int64(n)
	}
	e.buf = e.buf[:0]
}

func (e *encoder) raw(s string) *encoder {
	if len(e.buf) >= flushBytes {
		e.flush()
	}
	e.buf = append(e.buf, s...)
	return e
}

func (e *encoder) int(n int) *encoder {
	e.buf = strconv.AppendInt(e.buf, int64(n), 10)
	return e
}

func (e *encoder) float(f float64) *encoder {
	e.buf = strconv.AppendFloat(e.buf, f, 'f', -1, 64)
	return e
}

// string writes s, which must be valid UTF-8, as a JSON string.
func (e *encoder) string(s string) *encoder {
	const pieceBytes = 2 << 10 // escaping can make a piece six times longer
	e.raw(`"`)
	for s != "" && e.err == nil {
		n := min(len(s), pieceBytes)
		for n < len(s) && !utf8.RuneStart(s[n]) {
			n++
		}
		start := len(e.raw("").buf)
		quoted := gjson.AppendJSONString(e.buf, s[:n])
		e.buf = append(quoted[:start], quoted[start+1:len(quoted)-1]...)
		s = s[n:]
	}
	return e.raw(`"`)
}

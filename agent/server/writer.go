package server

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const (
	// flushBytes is how many bytes a Writer buffers before it writes them out.
	flushBytes = 16 << 10
	// pieceBytes is how much of a string is escaped at a time. Escaping can make it six times longer.
	pieceBytes = 2 << 10
)

// A Writer writes the members of a JSON object, in the order of the calls.
// Inside [Writer.List] it writes the list's items instead, and ignores their names.
type Writer struct {
	out        io.Writer
	buffer     []byte
	quoted     []byte // scratch space for one piece of a string
	needsComma bool
	inList     bool
	written    int64
	err        error // After a write has failed, the rest is dropped.
}

var writers = sync.Pool{New: func() any { return new(Writer) }}

// writeTo calls write with a Writer whose output goes to out, and returns the number of bytes written.
func writeTo(out io.Writer, write func(*Writer)) (int64, error) {
	w := writers.Get().(*Writer)
	defer func() {
		*w = Writer{buffer: w.buffer[:0], quoted: w.quoted}
		writers.Put(w)
	}()
	w.out = out
	write(w)
	w.flush()
	return w.written, w.err
}

// String writes a member that is a string.
func (w *Writer) String(name, value string) {
	w.key(name)
	w.text(value)
}

// Int writes a member that is an integer.
func (w *Writer) Int(name string, value int) {
	w.key(name)
	w.buffer = strconv.AppendInt(w.buffer, int64(value), 10)
}

// Number writes a member that is a number. JSON has no infinity or NaN, so those fail the answer.
func (w *Writer) Number(name string, value float64) {
	w.key(name)
	if math.IsInf(value, 0) || math.IsNaN(value) {
		w.err = cmp.Or(w.err, errNotFinite)
		return
	}
	w.buffer = strconv.AppendFloat(w.buffer, value, 'f', -1, 64)
}

// Bool writes a member that is true or false.
func (w *Writer) Bool(name string, value bool) {
	w.key(name)
	w.raw(strconv.FormatBool(value))
}

// Object writes a member that is an object.
func (w *Writer) Object(name string, members func(*Writer)) {
	w.key(name)
	w.object(members)
}

// List writes a member that is a list. Each value that items writes is one item.
func (w *Writer) List(name string, items func(*Writer)) {
	w.key(name)
	w.enclose("[", items, "]")
}

// Raw writes a member that is JSON already. A value that is not valid JSON becomes null.
func (w *Writer) Raw(name string, value JSON) {
	w.key(name)
	if !gjson.Valid(string(value)) {
		value = "null"
	}
	// Valid JSON has line breaks only between its tokens, and a line break would end a server-sent event.
	for line := range strings.FieldsFuncSeq(string(value), func(r rune) bool { return r == '\n' || r == '\r' }) {
		w.raw(line)
	}
}

// event writes a server-sent event whose data is an object.
func (w *Writer) event(name string, members func(*Writer)) {
	w.raw("event: ")
	w.raw(name)
	w.raw("\ndata: ")
	w.object(members)
	w.raw("\n\n")
}

func (w *Writer) object(members func(*Writer)) { w.enclose("{", members, "}") }

// enclose writes the contents of an object or a list between its brackets.
func (w *Writer) enclose(opening string, contents func(*Writer), closing string) {
	wasInList := w.inList
	w.raw(opening)
	w.needsComma, w.inList = false, opening == "["
	contents(w)
	w.raw(closing)
	w.needsComma, w.inList = true, wasInList
}

// key writes what comes before a value: a comma if it is not the first, and in an object its name.
func (w *Writer) key(name string) {
	if w.needsComma {
		w.raw(",")
	}
	w.needsComma = true
	if !w.inList {
		w.text(name)
		w.raw(":")
	}
}

// text writes a JSON string, a piece at a time.
func (w *Writer) text(s string) {
	w.raw(`"`)
	for s != "" && w.err == nil {
		size := min(len(s), pieceBytes)
		for size < len(s) && !utf8.RuneStart(s[size]) {
			size++
		}
		w.quoted = gjson.AppendJSONString(w.quoted[:0], s[:size])
		withoutQuotes := w.quoted[1 : len(w.quoted)-1]
		w.flushIfFull()
		w.buffer = append(w.buffer, withoutQuotes...)
		s = s[size:]
	}
	w.raw(`"`)
}

func (w *Writer) raw(s string) {
	w.flushIfFull()
	w.buffer = append(w.buffer, s...)
}

// flushed writes bytes that may be many, without copying them to the buffer all at once.
func (w *Writer) flushed(p []byte) {
	for piece := range slices.Chunk(p, flushBytes) {
		w.buffer = append(w.buffer, piece...)
		w.flush()
	}
}

func (w *Writer) flushIfFull() {
	if len(w.buffer) >= flushBytes {
		w.flush()
	}
}

func (w *Writer) flush() {
	if w.err == nil && len(w.buffer) > 0 {
		var n int
		n, w.err = w.out.Write(w.buffer)
		w.written += int64(n)
	}
	w.buffer = w.buffer[:0]
}

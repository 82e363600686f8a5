package sessionfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
)

// keepBytes is how much of a request is kept in memory. It is one byte over the limit plus a line ending,
// so that the decoder still refuses a request that was cut for being too long.
const keepBytes = agent.MaxBodyBytes + len("\r\n") + 1

// A rawRequest is the text of one request, and the line on which it starts.
type rawRequest struct {
	body []byte
	line int
}

// arrayStart matches an array of requests, and not JSON Lines whose first line is some other array.
var arrayStart = regexp.MustCompile(`^\s*\[\s*(\{|\]\s*$)`)

// splitRequests yields the requests in r, which holds an array of requests, a single request, or a request
// on each line. A line with only { opens an indented request. In JSON Lines, a broken request does not affect the others.
func splitRequests(r io.Reader) iter.Seq2[rawRequest, error] {
	return func(yield func(rawRequest, error) bool) {
		lines := lineReader{Reader: bufio.NewReaderSize(r, keepBytes)}
		switch start, err := lines.Peek(keepBytes); {
		case err != nil && err != io.EOF:
			yield(rawRequest{}, err)
		case arrayStart.Match(start):
			splitArray(lines, yield)
		case err == io.EOF && json.Valid(start):
			body := bytes.TrimSpace(start)
			yield(rawRequest{body, lineAt(start, bytes.IndexByte(start, body[0]))}, nil)
		default:
			for {
				request, err := lines.nextRequest()
				if err == io.EOF || !yield(request, err) || err != nil {
					return
				}
			}
		}
	}
}

// splitArray yields the items of an array of requests. If the array is broken, it yields the items before the break, and then an error.
func splitArray(r io.Reader, yield func(rawRequest, error) bool) {
	text, err := docfile.Input{Reader: r, Closer: io.NopCloser(r), Name: "the array"}.ReadAll()
	if err != nil {
		yield(rawRequest{}, err)
		return
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.Token() // the opening bracket
	for line, previous := 1, 0; decoder.More(); {
		var item json.RawMessage
		if decoder.Decode(&item) != nil {
			break
		}
		start := int(decoder.InputOffset()) - len(item)
		line, previous = line+bytes.Count(text[previous:start], []byte("\n")), start
		if !yield(rawRequest{item, line}, nil) {
			return
		}
	}
	if line, err := findBreak(text); err != nil {
		yield(rawRequest{}, fmt.Errorf("line %d: %w", line, err))
	}
}

// findBreak returns the first syntax error in a JSON text and its line, or nil if the text is valid.
func findBreak(text []byte) (line int, err error) {
	syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(struct{})))
	if !broken {
		return 0, nil
	}
	return lineAt(text, max(int(syntax.Offset)-1, 0)), fmt.Errorf("not valid JSON: %w", syntax)
}

// lineAt returns the number of the line that has the byte at offset, counting from 1.
func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

type lineReader struct {
	*bufio.Reader
	number int // the number of the last line read
}

// nextRequest returns io.EOF when only blank lines are left.
func (r *lineReader) nextRequest() (rawRequest, error) {
	var body []byte
	for len(bytes.TrimSpace(body)) == 0 {
		var err error
		if body, err = r.nextLine(); err != nil {
			return rawRequest{}, err
		}
	}
	request := rawRequest{body: body, line: r.number}
	// An indented request ends at its }, or, if it is broken, before the next {.
	for open := string(bytes.TrimSpace(body)) == "{"; open && !r.startsWith('{'); {
		open = !r.startsWith('}')
		line, err := r.nextLine()
		if err == io.EOF {
			break
		} else if err != nil {
			return rawRequest{}, err
		}
		if len(request.body) < keepBytes {
			request.body = append(request.body, line...)
		}
	}
	request.body = bytes.TrimSuffix(bytes.TrimSuffix(request.body, []byte("\n")), []byte("\r"))
	return request, nil
}

// nextLine returns the next line with its ending, cut to keepBytes.
func (r *lineReader) nextLine() ([]byte, error) {
	line, err := r.ReadSlice('\n')
	line = bytes.Clone(line)
	for err == bufio.ErrBufferFull {
		_, err = r.ReadSlice('\n')
	}
	if err == io.EOF && len(line) > 0 {
		err = nil
	}
	r.number++
	return line, err
}

func (r *lineReader) startsWith(c byte) bool {
	next, _ := r.Peek(1) // An error comes back from the read that follows.
	return len(next) == 1 && next[0] == c
}

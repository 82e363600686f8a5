package main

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
)

// keepBytes is enough of a request and its CRLF for the decoder to see that it is too long.
const keepBytes = agent.MaxBodyBytes + len("\r\n") + 1

// A rawRequest is the text of one request, and the line on which it starts.
type rawRequest struct {
	body []byte
	line int
}

// explain returns err after the line at fault, which for broken JSON is where it breaks.
func (r rawRequest) explain(err error) string {
	syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(r.body, new(struct{})))
	if !broken || len(r.body) > agent.MaxBodyBytes {
		return fmt.Sprintf("%d: %v", r.line, err)
	}
	line := r.line + bytes.Count(r.body[:max(syntax.Offset-1, 0)], []byte("\n"))
	return fmt.Sprintf("%d: not valid JSON: %v", line, syntax)
}

// arrayStart tells an array of requests from JSON Lines whose first line is some other array.
var arrayStart = regexp.MustCompile(`^\s*\[\s*(\{|\]\s*$)`)

// splitArray yields the items of an array of requests, up to any place where it is broken.
func splitArray(r io.Reader, yield func(rawRequest, error) bool) {
	text, err := input{r, io.NopCloser(r), "the array"}.readAll()
	if err != nil {
		yield(rawRequest{}, err)
		return
	}
	line, counted := 1, 0
	lineAt := func(offset int) int {
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		return line
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.Token() // the opening bracket
	for decoder.More() {
		var item json.RawMessage
		if decoder.Decode(&item) != nil {
			break
		}
		if !yield(rawRequest{item, lineAt(int(decoder.InputOffset()) - len(item))}, nil) {
			return
		}
	}
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new([]struct{}))); broken {
		yield(rawRequest{}, fmt.Errorf("line %d: not valid JSON: %w", lineAt(max(int(syntax.Offset)-1, counted)), syntax))
	}
}

// splitRequests yields the requests in r. If r is not one JSON value, then each
// line is a request, so that a broken one spoils no other. The exception is a {
// alone on its line, which opens an indented request.
func splitRequests(r io.Reader) iter.Seq2[rawRequest, error] {
	return func(yield func(rawRequest, error) bool) {
		start, err := io.ReadAll(io.LimitReader(r, int64(keepBytes)))
		if err != nil {
			yield(rawRequest{}, err)
			return
		}
		if arrayStart.Match(start) {
			splitArray(io.MultiReader(bytes.NewReader(start), r), yield)
			return
		}
		if len(start) < keepBytes && json.Valid(start) {
			blank := start[:len(start)-len(bytes.TrimLeft(start, " \t\r\n"))]
			yield(rawRequest{bytes.TrimSpace(start), 1 + bytes.Count(blank, []byte("\n"))}, nil)
			return
		}
		lines := lineReader{Reader: bufio.NewReaderSize(io.MultiReader(bytes.NewReader(start), r), keepBytes)}
		for {
			request, err := lines.nextRequest()
			if err == io.EOF || !yield(request, err) || err != nil {
				return
			}
		}
	}
}

type lineReader struct {
	*bufio.Reader
	number int // of the last line read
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
	next, _ := r.Peek(1) // an error comes back from the read that follows
	return len(next) == 1 && next[0] == c
}

package mcptools

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// lastReplies is how long the calls may go on once the input has ended. A script that pipes in a quick call still gets its reply.
const lastReplies = 700 * time.Millisecond

const notJSONRPC = "the line is not JSON-RPC of at most 16 MiB"

// Lines returns the library's transport behind a filter. Left alone, the library would end the session at a bad line, never answer
// a batch that has a notification, reply to a cancelled call, and drop the replies that are due when its input ends.
func Lines(in io.Reader, out io.Writer) mcp.Transport {
	return &filter{in: bufio.NewReader(in), out: out, due: map[string]bool{}, replied: make(chan struct{}, 1)}
}

type filter struct {
	in       *bufio.Reader
	admitted bytes.Buffer

	mu      sync.Mutex
	out     io.Writer
	due     map[string]bool // has the id of each call that has had no reply, and whether that is still wanted
	replied chan struct{}
}

// Connect hides the protocol's version from the library's connection, which would otherwise end a newer session at a batch.
func (f *filter) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := (&mcp.IOTransport{Reader: f, Writer: f, MaxLineLength: -1}).Connect(ctx) // readLine has the bound.
	return struct{ mcp.Connection }{connection}, err
}

func (f *filter) Close() error { return nil }

func (f *filter) Read(p []byte) (int, error) {
	for f.admitted.Len() == 0 {
		line, err := f.readLine()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			f.admit(line)
		} else if err != nil {
			f.awaitReplies()
			return 0, err
		}
	}
	return f.admitted.Read(p)
}

// readLine returns the next line. Of one that is too long it keeps only the start, which is then no message.
func (f *filter) readLine() (line []byte, err error) {
	for isPart := true; isPart && err == nil; {
		var part []byte
		if part, isPart, err = f.in.ReadLine(); len(line) < mcp.DefaultMaxLineLength {
			line = append(line, part...)
		}
	}
	return line, err
}

// admit passes on a line's calls together, and each of its other messages alone.
func (f *filter) admit(line []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	parsed := gjson.ParseBytes(line)
	messages := parsed.Array() // A single message is a list of one.
	if !json.Valid(line) || len(messages) == 0 {
		f.refuse(jsonrpc.CodeParseError, notJSONRPC)
		return
	}
	var calls []string
	for _, message := range messages {
		decoded, err := jsonrpc.DecodeMessage([]byte(message.Raw))
		request, isRequest := decoded.(*jsonrpc.Request)
		id := idKey(message.Get("id"))
		_, isInUse := f.due[id]
		switch {
		case err != nil:
			// The library's own words are left out, since they may quote the line.
			f.refuse(jsonrpc.CodeParseError, notJSONRPC)
		case !isRequest || !request.IsCall() || request.Method == "subscriptions/listen": // A subscription has no reply until the session ends.
			if cancelled := idKey(message.Get("params.requestId")); isRequest && request.Method == "notifications/cancelled" && f.due[cancelled] {
				f.due[cancelled] = false
			}
			f.admitted.WriteString(message.Raw + "\n")
		case isInUse:
			f.refuse(jsonrpc.CodeInvalidRequest, "a call with that id has had no reply yet")
		default:
			f.due[id], calls = true, append(calls, message.Raw)
		}
	}
	writeLine(&f.admitted, calls, parsed.IsArray())
}

// idKey is the same for an id however it is written.
func idKey(id gjson.Result) string {
	if id.Type == gjson.Number {
		return fmt.Sprint(id.Int())
	}
	return `"` + id.Str
}

func (f *filter) refuse(code int, reason string) {
	fmt.Fprintf(f.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, reason)
}

func (f *filter) awaitReplies() {
	for deadline := time.After(lastReplies); ; {
		f.mu.Lock()
		due := len(f.due)
		f.mu.Unlock()
		if due == 0 {
			return
		}
		select {
		case <-f.replied:
		case <-deadline:
			return
		}
	}
}

// Write is given one line at a time, and leaves out the replies to cancelled calls.
func (f *filter) Write(line []byte) (n int, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	parsed := gjson.ParseBytes(bytes.TrimSpace(line))
	var kept []string
	for _, message := range parsed.Array() {
		id, isReply := idKey(message.Get("id")), !message.Get("method").Exists()
		if isWanted, isDue := f.due[id]; !isReply || !isDue || isWanted {
			kept = append(kept, message.Raw)
		}
		if isReply {
			delete(f.due, id)
		}
	}
	err = writeLine(f.out, kept, parsed.IsArray())
	select {
	case f.replied <- struct{}{}:
	default:
	}
	return len(line), err
}

// writeLine writes one message or a batch, unless there is none.
func writeLine(out io.Writer, messages []string, isBatch bool) (err error) {
	if line := strings.Join(messages, ","); line != "" && isBatch {
		_, err = io.WriteString(out, "["+line+"]\n")
	} else if line != "" {
		_, err = io.WriteString(out, line+"\n")
	}
	return err
}

package mcptools

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Lines returns a transport of one message on each line. Unlike the library's own, it answers a bad line
// with an error and goes on, and it sends the replies that are still due when its input ends.
func Lines(in io.Reader, out io.Writer) mcp.Transport {
	return &lines{in: bufio.NewReader(in), out: out, due: map[jsonrpc.ID]bool{}, replied: make(chan struct{}, 1)}
}

type lines struct {
	in *bufio.Reader

	mu      sync.Mutex
	out     io.Writer
	due     map[jsonrpc.ID]bool // the requests that have had no reply
	replied chan struct{}
}

func (l *lines) Connect(context.Context) (mcp.Connection, error) { return l, nil }
func (l *lines) SessionID() string                               { return "" }
func (l *lines) Close() error                                    { return nil }

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		line, err := l.readLine()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 && err != nil {
			l.awaitReplies(ctx)
			return nil, err
		} else if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(line)
		l.mu.Lock()
		if err != nil {
			// The library's own words are left out, since they may quote the line.
			fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"the line is not one JSON-RPC message of at most 16 MiB"}}`+"\n", jsonrpc.CodeParseError)
		} else if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
			l.due[request.ID] = true // A subscription has no reply until the session ends.
		}
		l.mu.Unlock()
		if err == nil {
			return message, nil
		}
	}
}

// readLine returns the next line. Of one that is too long it keeps only the start, which is then no message.
func (l *lines) readLine() (line []byte, err error) {
	for isPart := true; isPart && err == nil; {
		var part []byte
		if part, isPart, err = l.in.ReadLine(); len(line) < mcp.DefaultMaxLineLength {
			line = append(line, part...)
		}
	}
	return line, err
}

func (l *lines) awaitReplies(ctx context.Context) {
	for ctx.Err() == nil {
		l.mu.Lock()
		due := len(l.due)
		l.mu.Unlock()
		if due == 0 {
			return
		}
		select {
		case <-l.replied:
		case <-ctx.Done():
		}
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		_, err = l.out.Write(append(text, '\n'))
	}
	if reply, ok := message.(*jsonrpc.Response); ok {
		delete(l.due, reply.ID)
		select {
		case l.replied <- struct{}{}:
		default:
		}
	}
	return err
}

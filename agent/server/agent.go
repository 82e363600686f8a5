// Package server is an HTTP server for any agent that must live within a small unikernel.
//
// An [Agent] is a name, a table of operations and some static files. An [Operation] reads a JSON
// object with [Request.Decode], and returns an [Answer]. `summarizer manifest generate --go` writes
// all of that from an agent's spec. The server does the rest: it admits only what the guest has
// memory for, reads JSON strictly, turns errors into statuses, counts metrics, answers health
// checks, and drains when it is told to stop.
//
// docs/own-agent.md takes an agent from its spec to a booted VM.
package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
)

// DefaultAddr is where an agent listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8080"

// An Agent is everything that the server needs to know about one program.
type Agent struct {
	// Name is the manifest's name. Each metric's name starts with it.
	Name string
	// Operations must not be empty. The first is the manifest's main operation, which is also
	// served at /, and takes a plain text as its body if it has one required field, a string.
	Operations []Operation
	// Files should have the manifest, at /agent.yaml. /version gives the version in that file.
	Files []File
	// Health and Ready are the paths of the manifest's runtime. They default to /healthz and /readyz.
	Health, Ready string
	// Port is where [Agent.Main] listens if ADDR is not set. Zero means the port of [DefaultAddr].
	Port int
	// Timeout is how long an operation's function may take. Zero means [protocol.DefaultTimeout].
	Timeout time.Duration
}

func (a *Agent) timeout() time.Duration { return cmp.Or(a.Timeout, protocol.DefaultTimeout) }

// An Operation is a POST route that takes a JSON object and returns one.
type Operation struct {
	Name, Path string
	// Streams says that a client may ask for server-sent events: those of [Request.Send], and then "done".
	Streams bool
	// Run is called for one request on each CPU at a time. Its context ends at the agent's timeout, at the end of a drain,
	// and when the client leaves. An error that is or wraps an [*Error] goes to the client. Any other is
	// logged, and the client gets 500. A panic costs only that request.
	Run func(context.Context, *Request) (Answer, error)
}

// A File is a GET route that always gives the same bytes.
type File struct {
	Path, ContentType string
	Body              []byte
	// Policy is its Content-Security-Policy, if it needs one.
	Policy string
}

// ListenAndServe serves on addr until ctx is done, then drains and returns within three seconds.
// It writes its address and any panic to log, and never a client's text. It reads TOKEN_SHA256
// and LOG from the environment, as docs/operate.md describes.
func (a *Agent) ListenAndServe(ctx context.Context, addr string, log io.Writer) error {
	chosen, err := readSettings(log)
	if err != nil {
		return err
	}
	ln, err := conn.Listen(addr)
	if err != nil {
		return err
	}
	s := newServer(a, ln, processLimits(), chosen, log)
	io.WriteString(log, "listening on http://"+ln.Addr().String()+"\n") // Package fmt would add to the boot.
	s.serve(ctx)
	return nil
}

// Call runs the operation of that name on a JSON request, with the decoding and limits
// of its route, and returns the JSON response.
func (a *Agent) Call(name string, body []byte) ([]byte, error) {
	for _, op := range a.Operations {
		if op.Name != name {
			continue
		}
		request, err := NewRequest(body)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), a.timeout())
		defer cancel()
		answer, err := op.answer(ctx, request)
		if err != nil {
			return nil, err
		}
		if _, err := writeTo(new(smallBody), answer.writeJSON); err != nil {
			return nil, err
		}
		return answer.JSON(), nil
	}
	return nil, fmt.Errorf("no operation is named %q", name)
}

// answer runs the operation, and names the ignored parts of the request in the answer's warning.
func (op Operation) answer(ctx context.Context, request *Request) (Answer, error) {
	request.ctx = ctx
	answer, err := op.Run(context.WithValue(ctx, requestKey{}, request), request)
	if request.addedMembers != nil {
		answer = answer.WithMembers(request.addedMembers)
	}
	if ignored := request.Warning(); ignored != "" && answer.Warning != "" {
		answer.Warning += "; " + ignored
	} else if ignored != "" {
		answer.Warning = ignored
	}
	return answer, err
}

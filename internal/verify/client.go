package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// TokenVariable holds the bearer token, since a flag would show it to every user of the machine.
const TokenVariable = "AGENT_TOKEN"

// Client reaches agents directly, whatever proxy is set, and on a new connection each time.
// It does not follow redirects, since a manifest says where each route is.
var Client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       protocol.DefaultTimeout,
}

// WantsToken reports whether a check failed because the bearer token was missing or wrong.
func WantsToken(err error) bool { return statusOf(err) == http.StatusUnauthorized }

// WasRefused reports whether the agent answered, but with a status other than 200.
func WasRefused(err error) bool { return statusOf(err) != 0 }

// Call returns the JSON object with which an operation answers. If the agent refuses, the error has the agent's own message.
// Unless listen is nil, it gets the operation's events as they come.
func (a Agent) Call(ctx context.Context, op manifest.Operation, request []byte, listen Listener) ([]byte, error) {
	answer, err := a.askListening(ctx, http.MethodPost, op.Path, request, listen)
	refusal, wasRefused := errors.AsType[*statusError](err)
	switch {
	case WantsToken(err):
		return nil, errors.New("the agent wants a bearer token: put the right one in " + TokenVariable)
	case wasRefused && gjson.GetBytes(refusal.body, "error").Str != "":
		return nil, errors.New(gjson.GetBytes(refusal.body, "error").Str)
	case err == nil && !(json.Valid(answer) && gjson.ParseBytes(answer).IsObject()):
		return nil, errors.New("the agent's answer is not a JSON object")
	}
	return answer, err
}

// ServedManifest returns the manifest that the agent itself serves.
func (a Agent) ServedManifest(ctx context.Context) (*manifest.Manifest, error) {
	const path = "/agent.yaml"
	text, err := a.ask(ctx, http.MethodGet, path, nil)
	if WasRefused(err) {
		return nil, fmt.Errorf("%s%s: %w", a.URL, path, err)
	}
	if err != nil {
		return nil, err
	}
	return manifest.Parse(a.URL+path, text)
}

var (
	errNoAnswer    = errors.New("no answer")
	errLargeAnswer = fmt.Errorf("the answer is over the limit of %d MiB", capacity.MaxAnswerBytes>>20)
)

// A statusError is an answer with a status other than 200.
type statusError struct {
	code int
	body []byte
}

func (e *statusError) Error() string { return fmt.Sprintf("got %d and %.200q", e.code, e.body) }

// statusOf returns the status that a request was refused with, or 0.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		return refusal.code
	}
	return 0
}

// ask returns the body of an answer with status 200. Another status gives a *statusError, and silence gives errNoAnswer.
func (a Agent) ask(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	return a.askListening(ctx, method, path, body, nil)
}

// askListening is ask, and asks for events unless listen is nil.
func (a Agent) askListening(ctx context.Context, method, path string, body []byte, listen Listener) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, a.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if a.Token != "" {
		request.Header.Set("Authorization", "Bearer "+a.Token)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if listen != nil {
		request.Header.Set("Accept", typeEvents)
	}
	client := *Client
	if a.Manifest != nil && method == http.MethodPost {
		client.Timeout = a.Manifest.Runtime.Timeout() + 2*protocol.TimeoutMargin // The proxy of `summarizer boot` takes one margin.
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	defer response.Body.Close()
	if listen != nil && response.StatusCode == http.StatusOK {
		return readEvents(response.Body, listen)
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, capacity.MaxAnswerBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	if len(answer) > capacity.MaxAnswerBytes {
		return nil, errLargeAnswer
	}
	if response.StatusCode != http.StatusOK {
		return nil, &statusError{response.StatusCode, answer}
	}
	return answer, nil
}

// Package verify holds a running agent to a manifest. It knows only HTTP and the manifest,
// so the agent may be any program.
package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/manifest"
)

// maxAnswerBytes bounds what is read of an answer. An example's answer is far smaller.
const maxAnswerBytes = 16 << 20

// Client reaches agents directly, whatever proxy is set, and on a new connection each time.
// It does not follow redirects, since a manifest says where each route is.
var Client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       30 * time.Second,
}

// An Agent is a running agent, and what it should be.
type Agent struct {
	URL      string // with no final slash
	Manifest *manifest.Manifest
	Token    string // the bearer token to send, if any
}

// A Check is one thing that the agent must do.
type Check struct {
	Name string
	Run  func(context.Context) error
}

// Checks lists all that the manifest promises: health, readiness, the answer to each example,
// and a refusal when a required input is missing.
func (a Agent) Checks() []Check {
	checks := []Check{a.getCheck("health", a.Manifest.Runtime.Health), a.getCheck("readiness", a.Manifest.Runtime.Ready)}
	for _, op := range a.Manifest.AllOperations() {
		for i := range op.Examples {
			checks = append(checks, a.exampleCheck(op, i))
		}
		for _, name := range op.InputSchema().Required {
			checks = append(checks, a.refusalCheck(op, name))
		}
	}
	return checks
}

// Started asks once for the answer to the manifest's first example. It asks for readiness instead
// if there is no example, or if the agent wants a token. It returns false while the agent is not
// answering yet, and an error if it answers wrongly.
func (a Agent) Started(ctx context.Context) (bool, error) {
	readiness := a.getCheck("readiness", a.Manifest.Runtime.Ready)
	check := readiness
	for _, op := range a.Manifest.AllOperations() {
		if len(op.Examples) > 0 {
			check = a.exampleCheck(op, 0)
			break
		}
	}
	err := check.Run(ctx)
	if WantsToken(err) {
		check, err = readiness, readiness.Run(ctx)
	}
	switch {
	case err == nil:
		return true, nil
	case errors.Is(err, errNoAnswer) || statusOf(err) == http.StatusServiceUnavailable:
		return false, nil
	}
	return false, fmt.Errorf("%s: %w", check.Name, err)
}

// WantsToken reports whether a check failed for want of the right bearer token.
func WantsToken(err error) bool { return statusOf(err) == http.StatusUnauthorized }

// ServedManifest returns the manifest that the agent itself serves.
func (a Agent) ServedManifest(ctx context.Context) (*manifest.Manifest, error) {
	const path = "/agent.yaml"
	text, err := a.ask(ctx, http.MethodGet, path, nil)
	if statusOf(err) != 0 {
		return nil, fmt.Errorf("%s%s: %w; name the manifest with --manifest", a.URL, path, err)
	}
	if err != nil {
		return nil, err
	}
	return manifest.Parse(a.URL+path, text)
}

func (a Agent) getCheck(what, path string) Check {
	return Check{what + " at " + path, func(ctx context.Context) error {
		_, err := a.ask(ctx, http.MethodGet, path, nil)
		return err
	}}
}

func (a Agent) exampleCheck(op manifest.Operation, i int) Check {
	return Check{fmt.Sprintf("example %d of %s", i+1, op.Name), func(ctx context.Context) error {
		answer, err := a.ask(ctx, http.MethodPost, op.Path, op.Examples[i].Request)
		if err != nil {
			return err
		}
		if faults := op.CheckAnswer(op.Examples[i], answer); faults != nil {
			return errors.New(strings.Join(faults, "; "))
		}
		return nil
	}}
}

// refusalCheck sends the operation's first example without one input, or an empty object if there is no example.
func (a Agent) refusalCheck(op manifest.Operation, input string) Check {
	return Check{fmt.Sprintf("%s refuses a request without %s", op.Name, input), func(ctx context.Context) error {
		members := map[string]json.RawMessage{}
		if len(op.Examples) > 0 {
			if err := json.Unmarshal(op.Examples[0].Request, &members); err != nil {
				return err
			}
		}
		delete(members, input)
		request, err := json.Marshal(members)
		if err != nil {
			return err
		}
		_, err = a.ask(ctx, http.MethodPost, op.Path, request)
		if err == nil {
			return errors.New("got 200, want 400 or 422")
		}
		if status := statusOf(err); status == http.StatusBadRequest || status == http.StatusUnprocessableEntity {
			return nil
		}
		return err
	}}
}

var errNoAnswer = errors.New("no answer")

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

// ask returns the body of an answer with status 200. Otherwise the error is errNoAnswer or a *statusError.
func (a Agent) ask(ctx context.Context, method, path string, body []byte) ([]byte, error) {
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
	response, err := Client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, &statusError{response.StatusCode, answer}
	}
	return answer, nil
}

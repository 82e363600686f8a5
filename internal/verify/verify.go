// Package verify holds a running agent to a manifest. It knows only HTTP and the manifest,
// so the agent may be any program.
package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/unikernel-fabric/summarizer/manifest"
)

// An Agent is a running agent, with the manifest that it is checked against.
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

// Checks lists all that the manifest promises: health, readiness, the answer and the events of each example, and the refusal
// of a request that lacks a required input or breaks an enum or a bound. With a Token, a request without it must be refused too.
func (a Agent) Checks() []Check {
	checks := []Check{a.getCheck("health", a.Manifest.Runtime.Health), a.getCheck("readiness", a.Manifest.Runtime.Ready)}
	for _, op := range a.Manifest.AllOperations() {
		for i := range op.Examples {
			checks = append(checks, a.exampleCheck(op, i))
			if len(op.Events) > 0 {
				checks = append(checks, a.eventsCheck(op, i))
			}
		}
		inputs := manifest.Field{Type: "object", Fields: op.Inputs}
		valid := validRequest(op)
		for _, name := range op.InputSchema().Required {
			checks = append(checks, a.refusalCheck(op, "a request without "+name, withMember(valid, name, nil)))
		}
		for _, b := range breaches(inputs, "", valid) {
			checks = append(checks, a.refusalCheck(op, b.description, b.value))
		}
		if a.Token != "" {
			checks = append(checks, a.tokenCheck(op))
		}
	}
	return checks
}

func validRequest(op manifest.Operation) json.RawMessage {
	if len(op.Examples) > 0 {
		return op.Examples[0].Request
	}
	return sample(manifest.Field{Type: "object", Fields: op.Inputs})
}

// RefusesStrangers asks each operation without the right token. It returns false while the agent is not
// answering yet, and an error if an operation answers with anything but 401.
func (a Agent) RefusesStrangers(ctx context.Context) (bool, error) {
	for _, op := range a.Manifest.AllOperations() {
		check := a.tokenCheck(op)
		if err := check.Run(ctx); isStarting(err) {
			return false, nil
		} else if err != nil {
			return false, fmt.Errorf("%s: %w", check.Name, err)
		}
	}
	return true, nil
}

func isStarting(err error) bool {
	return errors.Is(err, errNoAnswer) || statusOf(err) == http.StatusServiceUnavailable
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
	case isStarting(err):
		return false, nil
	}
	return false, fmt.Errorf("%s: %w", check.Name, err)
}

func (a Agent) getCheck(what, path string) Check {
	return Check{what + " at " + path, func(ctx context.Context) error {
		_, err := a.ask(ctx, http.MethodGet, path, nil)
		return err
	}}
}

func (a Agent) exampleCheck(op manifest.Operation, i int) Check {
	return a.answerCheck(fmt.Sprintf("example %d of %s", i+1, op.Name), op, op.Examples[i], nil)
}

func (a Agent) eventsCheck(op manifest.Operation, i int) Check {
	return a.answerCheck(fmt.Sprintf("the events of example %d of %s", i+1, op.Name), op, op.Examples[i], func(name string, data []byte) error {
		return joinFaults(op.CheckEvent(name, data))
	})
}

func (a Agent) answerCheck(name string, op manifest.Operation, example manifest.Example, listen Listener) Check {
	return Check{name, func(ctx context.Context) error {
		answer, err := a.askListening(ctx, http.MethodPost, op.Path, example.Request, listen)
		if err != nil {
			return err
		}
		return joinFaults(op.CheckAnswer(example, answer))
	}}
}

func joinFaults(faults []string) error {
	if faults == nil {
		return nil
	}
	return errors.New(strings.Join(faults, "; "))
}

func (a Agent) refusalCheck(op manifest.Operation, what string, request json.RawMessage) Check {
	return Check{op.Name + " refuses " + what, func(ctx context.Context) error {
		_, err := a.ask(ctx, http.MethodPost, op.Path, request)
		if err == nil {
			return errors.New("got 200, want 400 or 422")
		}
		if status := statusOf(err); status == http.StatusBadRequest || status == http.StatusUnprocessableEntity {
			return nil
		}
		return err
	}}
}

// tokenCheck finds an agent that was given token hashes and ignores them, which leaves it open to anyone.
func (a Agent) tokenCheck(op manifest.Operation) Check {
	return Check{op.Name + " refuses a request without the token", func(ctx context.Context) error {
		for _, token := range []string{"", "not-the-token"} {
			switch _, err := (Agent{URL: a.URL, Token: token}).ask(ctx, http.MethodPost, op.Path, validRequest(op)); {
			case WantsToken(err):
			case err == nil || WasRefused(err) && !isStarting(err):
				return fmt.Errorf("got %d, want 401: the agent does not ask for a token, or takes a wrong one", max(statusOf(err), http.StatusOK))
			default:
				return err
			}
		}
		return nil
	}}
}

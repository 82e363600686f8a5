package verify

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/manifest"
)

const echo = `manifest_version: 1
name: echo
version: 1.0.0
description: Says it back.
inputs: [{name: text, type: string, required: true}]
outputs: [{name: text, type: string}, {name: size, type: integer}]
resources: {vcpu: 1, memory_mib: 128, boot_timeout_ms: 500}
examples: [{request: {text: a}, response: {text: a}}]
`

// A behaviour is how a stand-in agent answers: its status for /readyz and for an empty request, and its answer.
type behaviour struct {
	ready, refusal int
	answer         string
}

func (b behaviour) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch body, _ := io.ReadAll(r.Body); {
	case r.URL.Path == "/readyz":
		w.WriteHeader(b.ready)
	case string(body) == "{}":
		w.WriteHeader(b.refusal)
	default:
		io.WriteString(w, b.answer)
	}
}

func agentThat(t *testing.T, b behaviour, manifestText string) Agent {
	m, err := manifest.Parse("f", []byte(manifestText))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	return Agent{URL: server.URL, Manifest: m}
}

func TestChecksFindEachFault(t *testing.T) {
	const right = `{"text":"a","size":1}`
	for b, want := range map[behaviour]string{
		{200, 422, right}:                     "",
		{503, 400, right}:                     "readiness at /readyz",
		{200, 422, `{"text":"b","size":1}`}:   "example 1 of echo",
		{200, 422, `{"text":"a","size":"1"}`}: "example 1 of echo",
		{200, 200, right}:                     "echo refuses a request without text",
		{200, 500, right}:                     "echo refuses a request without text",
	} {
		var failed []string
		for _, check := range agentThat(t, b, echo).Checks() {
			if check.Run(t.Context()) != nil {
				failed = append(failed, check.Name)
			}
		}
		if got := strings.Join(failed, "; "); got != want {
			t.Errorf("%v fails %q, want %q", b, got, want)
		}
	}
}

func TestStarted(t *testing.T) {
	noExample, _, _ := strings.Cut(echo, "examples")
	for _, tc := range []struct {
		agent          Agent
		started, wrong bool
	}{
		{agentThat(t, behaviour{503, 0, `{"text":"a","size":1}`}, echo), true, false},
		{agentThat(t, behaviour{200, 0, `{"text":"b","size":1}`}, echo), false, true},
		{agentThat(t, behaviour{200, 0, ""}, noExample), true, false},
		{agentThat(t, behaviour{503, 0, ""}, noExample), false, false},
	} {
		if started, err := tc.agent.Started(t.Context()); started != tc.started || (err != nil) != tc.wrong {
			t.Errorf("got %v and %v, want %+v", started, err, tc)
		}
	}
}

const bounded = `manifest_version: 1
name: bounded
version: 1.0.0
description: Has one enum or bound of each kind.
inputs:
  - {name: size, type: number, minimum: 0.5, maximum: 2, required: true}
  - {name: rows, type: array, max_items: 1, items: {type: object, fields: [{name: id, type: integer, required: true}, {name: tag, type: string, max_length: 2}]}}
  - {name: flags, type: object, max_items: 1, values: {type: integer, enum: [0, 1]}}
  - {name: book, type: string, max_length: 9000000}
outputs: []
resources: {vcpu: 1, memory_mib: 128, boot_timeout_ms: 500}
`

func TestEachBreachBreaksOneRule(t *testing.T) {
	inputs := manifest.Field{Type: "object", Fields: agentThat(t, behaviour{}, bounded).Manifest.Inputs}
	var got strings.Builder
	for _, b := range breaches(inputs, "", sample(inputs)) {
		got.WriteString(b.description + ": " + string(b.value) + "\n")
	}
	const want = `size under its minimum: {"size":0}
size over its maximum: {"size":3}
rows over its max_items: {"rows":[{"id":1},{"id":1}],"size":1}
rows[].tag over its max_length: {"rows":[{"id":1,"tag":"aaa"}],"size":1}
flags over its max_items: {"flags":{"k0":0,"k1":0},"size":1}
flags.* outside its enum: {"flags":{"k0":2},"size":1}
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestAgentThatIgnoresBoundsAndTokenFails(t *testing.T) {
	open := agentThat(t, behaviour{200, 422, "{}"}, bounded)
	open.Token = "secret"
	var failures []string
	for _, check := range open.Checks() {
		if err := check.Run(t.Context()); err != nil {
			failures = append(failures, check.Name+": "+err.Error())
		}
	}
	if len(failures) != 7 || !strings.HasPrefix(failures[6], "bounded refuses a request without the token: got 200, want 401") {
		t.Errorf("want six bounds and the token to fail, got %q", failures)
	}
}

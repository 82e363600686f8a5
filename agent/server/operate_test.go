package server

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// startWithEnvironment serves with a token and the request log, as an operator would set them.
func startWithEnvironment(t *testing.T, log io.Writer) running {
	t.Setenv("TOKEN_SHA256", testkit.TokenHash)
	t.Setenv("LOG", "requests")
	s := newEcho(t, nil, log)
	var err error
	if s.settings, err = readSettings(log); err != nil {
		t.Fatal(err)
	}
	return startServer(t, s)
}

func TestToken(t *testing.T) {
	r := startWithEnvironment(t, io.Discard)
	for _, request := range []string{
		ordinaryRequest,
		testkit.Post("/", story(""), "Authorization: Bearer wrong"),
		testkit.Get("/metrics"),
		testkit.Announce("/echo", 100, "Expect: 100-continue"),
		testkit.Announce("/echo", capacity.MaxBodyBytes) + "{", // It is refused without the rest.
		padded(capacity.MaxBodyBytes),
	} {
		if got := testkit.Want(t, r.url, 401, request).Header.Get("WWW-Authenticate"); got != "Bearer" {
			t.Errorf("%.40q: WWW-Authenticate = %q", request, got)
		}
	}
	for _, request := range []string{
		testkit.Post("/echo", story(""), testkit.Authorization), testkit.Head("GET", "/metrics", testkit.Authorization),
		testkit.Get("/healthz"), testkit.Get("/readyz"), testkit.Get("/version"), testkit.Get("/agent.yaml"),
	} {
		testkit.Want(t, r.url, 200, request)
	}
}

func TestMalformedTokenHashStopsTheAgent(t *testing.T) {
	for _, value := range []string{"", testkit.Token, testkit.TokenHash + ",", testkit.TokenHash[2:]} {
		t.Setenv("TOKEN_SHA256", value)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := echoAgent.ListenAndServe(ctx, "127.0.0.1:0", io.Discard); err == nil || strings.Contains(err.Error(), testkit.Token) {
			t.Errorf("%q gives %v, want an error that does not quote it", value, err)
		}
	}
}

func TestRequestIDsAndLog(t *testing.T) {
	var log bytes.Buffer
	r := startWithEnvironment(t, &log)
	const ownID = `a "b" \`
	large := testkit.TextRequest(strings.Repeat(testkit.Story, 100))
	reply := testkit.Want(t, r.url, 200, testkit.Post("/echo?harbour", large, testkit.Authorization, "X-Request-Id: "+ownID))
	ids := map[string]bool{reply.Header.Get("X-Request-Id"): true}
	for _, unfit := range []string{"", "harbour é", strings.Repeat("harbour", 20)} {
		ids[testkit.Want(t, r.url, 404, testkit.Head("GET", "/harbour", "X-Request-Id: "+unfit)).Header.Get("X-Request-Id")] = true
	}
	r.stop()

	type entry struct {
		ID, Route string
		Status    int
		Request   int `json:"request_bytes"`
		Response  int `json:"response_bytes"`
	}
	lines := slices.Collect(strings.Lines(log.String()))
	if len(ids) != 4 || len(lines) != 4 || strings.Contains(log.String(), "harbour") || strings.Contains(log.String(), testkit.Token) {
		t.Fatalf("want four ids and four lines with no client's text, got %v and:\n%s", ids, &log)
	}
	if got, want := testkit.Decode[entry](t, lines[0]), (entry{ownID, "/echo", 200, len(large), len(reply.Body)}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := testkit.Decode[entry](t, lines[3]); !ids[got.ID] || got.Route != "other" {
		t.Errorf("got %+v", got)
	}
}

func TestVersion(t *testing.T) {
	url := start(t, nil).url
	want := `{"name":"echo-agent","version":"1.2.3","commit":"unknown","go":"` + runtime.Version() + `"}`
	if got := testkit.Want(t, url, 200, testkit.Get("/version")).Body; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := testkit.Metric(t, url, `echo_agent_build_info{version="1.2.3",commit="unknown",go="`+runtime.Version()+`"}`); got != 1 {
		t.Errorf("build_info = %v", got)
	}
}

package agent

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"
	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// members is a JSON object, so that a test can build requests from the manifest.
type members map[string]json.RawMessage

// sample returns a valid value of a field, with every member that it declares.
func sample(f manifest.Field) json.RawMessage {
	switch {
	case f.Default != nil:
		return f.Default
	case f.Enum != nil:
		return f.Enum[0]
	case f.Items != nil:
		return json.RawMessage("[" + string(sample(*f.Items)) + "]")
	case f.Values != nil:
		return json.RawMessage(`{"a":` + string(sample(*f.Values)) + "}")
	case f.Fields != nil:
		object := members{}
		for _, member := range f.Fields {
			object[member.Name] = sample(member)
		}
		return json.RawMessage(testkit.JSON(object))
	case f.Name == "text":
		return json.RawMessage(testkit.JSON(testkit.Document("en", 300)))
	case f.Type == "integer":
		return json.RawMessage("5000")
	case f.Type == "number":
		return json.RawMessage("1")
	case f.Type == "boolean":
		return json.RawMessage("true")
	case f.Name == "db_md":
		return json.RawMessage(`"---\n---\n"`)
	}
	return json.RawMessage(`"en"`)
}

func servedManifest(t *testing.T, url string) *manifest.Manifest {
	m, err := manifest.Parse("/agent.yaml", []byte(testkit.Want(t, url, 200, testkit.Get("/agent.yaml")).Body))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAgentPassesVerify(t *testing.T) {
	url := serve(t)
	for _, check := range (verify.Agent{URL: url, Manifest: servedManifest(t, url)}).Checks() {
		if err := check.Run(t.Context()); err != nil {
			t.Errorf("%s: %v", check.Name, err)
		}
	}
}

func TestEveryChoiceIsAccepted(t *testing.T) {
	url := serve(t)
	operations := servedManifest(t, url).AllOperations()
	for _, format := range operations[0].InputSchema().Properties["format"].Enum {
		testkit.Want(t, url, 200, testkit.Post("/summarize", story(`,"format":`+string(format))))
	}
	verdict := operations[3].InputSchema().Properties["verdict"].Properties
	for _, state := range verdict["state"].Enum {
		for _, confidence := range verdict["confidence"].Enum {
			testkit.Want(t, url, 200, testkit.Post("/digest",
				`{"source":"s","session":{"key":"k"},"verdict":{"reason":"r","state":`+string(state)+`,"confidence":`+string(confidence)+`}}`))
		}
	}
}

func TestOpenAPIAcceptsRealExchanges(t *testing.T) {
	url, stop := start(t)
	document, err := libopenapi.NewDocument([]byte(testkit.Want(t, url, 200, testkit.Get("/openapi.json")).Body))
	if err != nil {
		t.Fatal(err)
	}
	judge, errs := validator.NewValidator(document)
	if errs != nil {
		t.Fatal(errs)
	}
	if ok, faults := judge.ValidateDocument(); !ok {
		t.Fatalf("the document is not valid: %v", faults)
	}
	conforms := func(raw string, reply testkit.Reply) bool {
		request, _ := http.ReadRequest(bufio.NewReader(strings.NewReader(raw)))
		response := &http.Response{StatusCode: reply.Status, Header: reply.Header, Body: io.NopCloser(strings.NewReader(reply.Body))}
		ok, faults := judge.ValidateHttpResponse(request, response)
		if ok && reply.Status == 200 {
			ok, faults = judge.ValidateHttpRequest(request)
		}
		for _, fault := range faults {
			t.Logf("%.60q: %v", raw, fault)
		}
		return ok
	}
	post := func(path, body string, headers ...string) string {
		return testkit.Post(path, body, append(headers, "Content-Type: application/json")...)
	}

	requests := []string{
		post("/", story(`,"explain":true,"language":"pl"`)),
		post("/summarize", story(""), "Accept: text/event-stream"),
		testkit.Post("/summarize?max_words=5&explain=true", testkit.Story, "Content-Type: text/plain"),
		post("/summarize", story(`,"max_words":null,"language":null`)),
		post("/summarize", story(""), "Content-Encoding: gzip"),
		post("/digest", `{"source":"s","session":{"key":"k"},"verdict":{"state":"open","reason":"r","confidence":null},"aliases":{"a":null}}`),
		post("/compose", `{"document":""}`),
		post("/compose", `{"document":"","summary":"`+strings.Repeat("x", 201)+`"}`),
		post("/digest", `{"source":"s","session":{"key":"k","title":"gh`+"p_"+strings.Repeat("A", 36)+`"}}`),
	}
	for _, op := range servedManifest(t, url).AllOperations() {
		requests = append(requests, post(op.Path, string(sample(manifest.Field{Fields: op.Inputs}))),
			post(op.Path, "{"), post(op.Path, "{}"), post(op.Path, strings.Repeat(" ", MaxBodyBytes+1)))
	}
	for path, item := range gjson.Get(testkit.Want(t, url, 200, testkit.Get("/openapi.json")).Body, "paths").Map() {
		if item.Get("get").Exists() {
			requests = append(requests, testkit.Get(path))
		}
	}
	for _, request := range requests {
		if reply, err := testkit.Do(url, request); err != nil || !conforms(request, reply) {
			t.Errorf("%.60q: %d %.200s (error %v) does not conform", request, reply.Status, reply.Body, err)
		}
	}

	// An unfinished request keeps the agent draining, so that its 503s can be seen.
	unfinished := testkit.Open(t, url, testkit.Announce("/summarize", 100)+"{")
	defer unfinished.Close()
	testkit.Eventually(t, "it is accepted", func() bool { return testkit.Metric(t, url, "summarizer_requests_in_flight") == 1 })
	stop()
	var notReady testkit.Reply
	testkit.Eventually(t, "the agent drains", func() bool {
		notReady, _ = testkit.Do(url, testkit.Get("/readyz"))
		return notReady.Status == 503
	})
	if refused := testkit.Want(t, url, 503, requests[0]); !conforms(requests[0], refused) || !conforms(testkit.Get("/readyz"), notReady) {
		t.Errorf("%s or %s does not conform", refused.Body, notReady.Body)
	}
	wrong := testkit.Reply{Status: 200, Header: http.Header{"Content-Type": {"application/json"}}, Body: `{"summary":7}`}
	if conforms(requests[0], wrong) {
		t.Error("the validator accepts a wrong response")
	}
}

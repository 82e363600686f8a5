package agent

import (
	"bufio"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"

	"github.com/unikernel-fabric/summarizer/agent/server"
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

// eachInput visits every declared input, with a function that gives the whole request with that input replaced.
func eachInput(t *testing.T, object manifest.Field, path string, wrap func(string) string, visit func(manifest.Field, string, func(string) string)) {
	for _, f := range object.Fields {
		with := func(value string) string {
			request := testkit.Decode[members](t, string(sample(object)))
			request[f.Name] = json.RawMessage(value)
			return wrap(testkit.JSON(request))
		}
		visit(f, path+f.Name, with)
		eachInput(t, f, path+f.Name+".", with, visit)
		if f.Items != nil {
			eachInput(t, *f.Items, path+f.Name+"[0].", func(item string) string { return with("[" + item + "]") }, visit)
		}
	}
}

func servedManifest(t *testing.T, url string) *manifest.Manifest {
	m, err := manifest.Parse("/agent.yaml", []byte(testkit.Want(t, url, 200, testkit.Get("/agent.yaml")).Body))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestServedManifestIsTheSpecs(t *testing.T) {
	spec, _ := os.ReadFile("spec.md")
	m, err := manifest.FromSpec("spec.md", spec)
	if err != nil {
		t.Fatal(err)
	}
	url := serve(t)
	for path, render := range map[string]func() ([]byte, error){"/agent.yaml": m.YAML, "/openapi.json": m.OpenAPI} {
		if want, _ := render(); testkit.Want(t, url, 200, testkit.Get(path)).Body != string(want) {
			t.Errorf("%s is stale: run make manifest", path)
		}
	}
	testkit.Want(t, url, 200, testkit.Get(m.Runtime.Health))
	testkit.Want(t, url, 200, testkit.Get(m.Runtime.Ready))
}

func TestTableIsTheSpecs(t *testing.T) {
	url := serve(t)
	m := servedManifest(t, url)
	same := func(declared manifest.Operation, served server.Operation) bool {
		return declared.Name == served.Name && declared.Path == served.Path
	}
	if m.Name != Table().Name || !slices.EqualFunc(m.AllOperations(), Table().Operations, same) {
		t.Errorf("the table of %s has %v, which is not what the spec has", Table().Name, Table().Operations)
	}
	for _, check := range (verify.Agent{URL: url, Manifest: m}).Checks() {
		if err := check.Run(t.Context()); err != nil {
			t.Errorf("%s: %v", check.Name, err)
		}
	}
}

// alone takes the other budgets out of a request if the field is max_words, whose default applies only then.
func alone(f manifest.Field, request string) string {
	var all members
	if f.Name != "max_words" || json.Unmarshal([]byte(request), &all) != nil {
		return request
	}
	delete(all, "max_chars")
	delete(all, "max_sentences")
	delete(all, "ratio")
	return testkit.JSON(all)
}

func TestHandlerReadsEveryDeclaredInput(t *testing.T) {
	url := serve(t)
	for _, op := range servedManifest(t, url).AllOperations() {
		refused := func(request, path string) {
			if got := testkit.Want(t, url, 422, testkit.Post(op.Path, request)).Body; !strings.Contains(got, path) {
				t.Errorf("%s: %s does not name %s", op.Name, got, path)
			}
		}
		accepted := func(request string) string { return testkit.Want(t, url, 200, testkit.Post(op.Path, request)).Body }
		if got := accepted(string(sample(manifest.Field{Fields: op.Inputs}))); strings.Contains(got, "ignored") {
			t.Errorf("%s does not know all its declared inputs: %s", op.Name, got)
		}

		eachInput(t, manifest.Field{Fields: op.Inputs}, "", strings.Clone, func(f manifest.Field, path string, with func(string) string) {
			refused(with("[[1.5]]"), path)
			if f.Type != "number" {
				refused(with("1.5"), path)
			}
			for _, choice := range f.Enum {
				accepted(with(string(choice)))
				refused(with(`"other"`), path)
			}
			if f.Required != nil && *f.Required {
				refused(with("null"), path)
			} else if absent := accepted(alone(f, with("null"))); f.Default != nil && absent != accepted(alone(f, with(string(f.Default)))) {
				t.Errorf("%s: the default of %s is not %s", op.Name, path, f.Default)
			}
		})
	}
}

func TestHandlerWritesTheDeclaredOutputs(t *testing.T) {
	url := serve(t)
	for _, op := range servedManifest(t, url).AllOperations() {
		request := testkit.Decode[members](t, string(sample(manifest.Field{Fields: op.Inputs})))
		request["explain"], request["language"] = json.RawMessage("true"), json.RawMessage(`"pl"`) // for the optional outputs
		response := testkit.Decode[members](t, testkit.Want(t, url, 200, testkit.Post(op.Path, testkit.JSON(request))).Body)
		got, want := slices.Sorted(maps.Keys(response)), slices.Sorted(maps.Keys(op.OutputSchema().Properties))
		if !slices.Equal(got, want) {
			t.Errorf("%s answers with %v, and declares %v", op.Name, got, want)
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
	for _, file := range Table().Files {
		requests = append(requests, testkit.Get(file.Path))
	}
	requests = append(requests, testkit.Get("/healthz"), testkit.Get("/readyz"), testkit.Get("/metrics"), testkit.Get("/version"))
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

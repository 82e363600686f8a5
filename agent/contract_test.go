package agent

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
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
	case f.Name == "db_md":
		return json.RawMessage(`"---\n---\n"`)
	}
	return json.RawMessage(`"en"`)
}

// eachInput visits every declared input, with a function that gives the whole request with that input replaced.
func eachInput(t *testing.T, object manifest.Field, path string, wrap func(string) string, visit func(manifest.Field, string, func(string) string)) {
	for _, f := range object.Fields {
		with := func(value string) string {
			request := decode[members](t, string(sample(object)))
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
	url := start(t, nil).url
	for path, render := range map[string]func() ([]byte, error){"/agent.yaml": m.YAML, "/openapi.json": m.OpenAPI} {
		if want, _ := render(); testkit.Want(t, url, 200, testkit.Get(path)).Body != string(want) {
			t.Errorf("%s is stale: run make manifest", path)
		}
	}
	testkit.Want(t, url, 200, testkit.Get(m.Runtime.Health))
	testkit.Want(t, url, 200, testkit.Get(m.Runtime.Ready))
	if config, _ := m.OpsConfig(); !strings.Contains(string(config), fmt.Sprintf(`"GOMEMLIMIT": "%dMiB"`, baseMemoryLimit>>20)) {
		t.Errorf("the limits are sized for another GOMEMLIMIT than this:\n%s", config)
	}
}

func TestHandlerReadsEveryDeclaredInput(t *testing.T) {
	url := start(t, nil).url
	for _, op := range servedManifest(t, url).AllOperations() {
		refused := func(request, path string) {
			if got := testkit.Want(t, url, 422, testkit.Post(op.Path, request)).Body; !strings.Contains(got, path) {
				t.Errorf("%s: %s does not name %s", op.Name, got, path)
			}
		}
		accepted := func(request string) string { return testkit.Want(t, url, 200, testkit.Post(op.Path, request)).Body }

		eachInput(t, manifest.Field{Fields: op.Inputs}, "", strings.Clone, func(f manifest.Field, path string, with func(string) string) {
			refused(with("1.5"), path) // no input is of type number
			for _, choice := range f.Enum {
				accepted(with(string(choice)))
				refused(with(`"other"`), path)
			}
			if f.Required != nil && *f.Required {
				refused(with("null"), path)
			} else if absent := accepted(with("null")); f.Default != nil && absent != accepted(with(string(f.Default))) {
				t.Errorf("%s: the default of %s is not %s", op.Name, path, f.Default)
			}
		})
	}
}

func TestHandlerWritesTheDeclaredOutputs(t *testing.T) {
	url := start(t, nil).url
	for _, op := range servedManifest(t, url).AllOperations() {
		request := decode[members](t, string(sample(manifest.Field{Fields: op.Inputs})))
		request["explain"], request["language"] = json.RawMessage("true"), json.RawMessage(`"pl"`) // for the optional outputs
		response := decode[members](t, testkit.Want(t, url, 200, testkit.Post(op.Path, testkit.JSON(request))).Body)
		got, want := slices.Sorted(maps.Keys(response)), slices.Sorted(maps.Keys(op.OutputSchema().Properties))
		if !slices.Equal(got, want) {
			t.Errorf("%s answers with %v, and declares %v", op.Name, got, want)
		}
	}
}

func TestOpenAPIAcceptsRealExchanges(t *testing.T) {
	r := start(t, nil)
	document, err := libopenapi.NewDocument([]byte(testkit.Want(t, r.url, 200, testkit.Get("/openapi.json")).Body))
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
		post("/compose", `{"document":""}`),
		post("/compose", `{"document":"","summary":"`+strings.Repeat("x", 201)+`"}`),
		post("/digest", `{"source":"s","session":{"key":"k","title":"gh`+"p_"+strings.Repeat("A", 36)+`"}}`),
	}
	for _, op := range servedManifest(t, r.url).AllOperations() {
		requests = append(requests, post(op.Path, string(sample(manifest.Field{Fields: op.Inputs}))),
			post(op.Path, "{"), post(op.Path, "{}"), post(op.Path, strings.Repeat(" ", MaxBodyBytes+1)))
	}
	for _, route := range r.routes {
		if route.get != nil {
			requests = append(requests, testkit.Get(route.path))
		}
	}
	for _, draining := range []bool{false, true} {
		r.draining.Store(draining)
		for _, request := range requests {
			if reply, err := testkit.Do(r.url, request); err != nil || !conforms(request, reply) {
				t.Errorf("%.60q: %d %.200s (error %v) does not conform", request, reply.Status, reply.Body, err)
			}
		}
	}
	wrong := testkit.Reply{Status: 200, Header: http.Header{"Content-Type": {typeJSON}}, Body: `{"summary":7}`}
	if conforms(requests[0], wrong) {
		t.Error("the validator accepts a wrong response")
	}
}

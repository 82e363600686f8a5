package manifest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

type openAPI struct {
	OpenAPI    string              `json:"openapi"`
	Info       apiInfo             `json:"info"`
	Paths      map[string]*apiPath `json:"paths"`
	Components apiComponents       `json:"components"`
}

type apiInfo struct {
	Title       string `json:"title"`
	Version     string `json:"version"`
	Description string `json:"description"`
}

type apiComponents struct {
	Schemas   map[string]*Schema   `json:"schemas"`
	Responses map[string]apiBody   `json:"responses"`
	Security  map[string]apiScheme `json:"securitySchemes"`
}

type apiScheme struct {
	Type   string `json:"type"`
	Scheme string `json:"scheme"`
}

// An apiRequirement names the schemes that a request must satisfy. An empty one lets any request through.
type apiRequirement map[string][]string

// optionalToken is on the routes that need a bearer token if the agent was given TOKEN_SHA256.
var optionalToken = []apiRequirement{{}, {"token": {}}}

type apiPath struct {
	Get  *apiOperation `json:"get,omitempty"`
	Post *apiOperation `json:"post,omitempty"`
}

type apiOperation struct {
	ID          string             `json:"operationId"`
	Description string             `json:"description"`
	Parameters  []apiParameter     `json:"parameters,omitempty"`
	Security    []apiRequirement   `json:"security,omitempty"`
	RequestBody *apiBody           `json:"requestBody,omitempty"`
	Responses   map[string]apiBody `json:"responses"`
}

type apiParameter struct {
	Name        string  `json:"name,omitempty"`
	In          string  `json:"in,omitempty"`
	Description string  `json:"description"`
	Schema      *Schema `json:"schema"`
}

// An apiBody is a request body, a response or a reference to a response.
type apiBody struct {
	Ref         string                  `json:"$ref,omitempty"`
	Description string                  `json:"description,omitempty"`
	Required    bool                    `json:"required,omitempty"`
	Headers     map[string]apiParameter `json:"headers,omitempty"`
	Content     apiContent              `json:"content,omitempty"`
}

type apiContent map[string]apiMedia

type apiMedia struct {
	Schema *Schema `json:"schema"`
	// Events has the data of each server-sent event by its name. OpenAPI 3.1 has no key of its own for that.
	Events map[string]*Schema `json:"x-events,omitempty"`
}

const typeJSON = "application/json"

var (
	anyText   = apiMedia{Schema: &Schema{Type: "string"}}
	anyObject = apiMedia{Schema: &Schema{Type: "object"}}

	// errorStatuses are the statuses that any operation can give.
	errorStatuses = map[string]string{
		"400": "The body is not JSON, not an object or not valid text, repeats a key, or is nested too deeply.",
		"401": "The agent takes a bearer token, and it is missing or wrong.",
		"408": "The request came too slowly.",
		"413": fmt.Sprintf("The body is over %d MiB.", capacity.MaxBodyBytes>>20),
		"415": "The body is compressed, or is in a charset other than UTF-8.",
		"422": "A field is missing, has the wrong type or holds an unusable value.",
		"500": "The operation failed. The agent's log has the cause.",
		"503": "The agent is full or draining.",
		"504": "The operation did not finish in time.",
	}
)

// OpenAPI returns the OpenAPI 3.1 document of the agent that [Manifest.Go] generates.
func (m *Manifest) OpenAPI() ([]byte, error) {
	doc := openAPI{
		OpenAPI:    "3.1.0",
		Info:       apiInfo{m.Name, m.Version, m.Description},
		Paths:      map[string]*apiPath{},
		Components: apiComponents{map[string]*Schema{}, map[string]apiBody{}, map[string]apiScheme{"token": {"http", "bearer"}}},
	}
	doc.addErrors()
	for i, op := range m.AllOperations() {
		post := doc.addOperation(op)
		if m.streams(op) {
			post.Responses["200"].Content["text/event-stream"] = doc.eventsOf(op)
		}
		if i > 0 {
			continue
		}
		allowPlainText(post, op, m.MediaTypes)
		if op.Path != "/" {
			alias := *post
			alias.ID += "_at_root"
			doc.path("/").Post = &alias
		}
	}
	doc.addGet(m.Runtime.Health, "health", "The agent is alive.", apiContent{typeJSON: anyObject})
	doc.addGet(m.Runtime.Ready, "ready", "The agent is taking work.", apiContent{typeJSON: anyObject})
	doc.path(m.Runtime.Ready).Get.Responses["503"] = errorResponse("503")
	doc.addGet("/agent.yaml", "manifest", "The agent's manifest.", apiContent{"application/yaml": anyObject})
	doc.addGet("/openapi.json", "openapi", "This document.", apiContent{typeJSON: anyObject})
	doc.addGet("/metrics", "metrics", "Metrics in the Prometheus text format.", apiContent{"text/plain": anyText})
	doc.path("/metrics").Get.Security = optionalToken
	doc.path("/metrics").Get.Responses["401"] = errorResponse("401")
	doc.addGet("/version", "version", "The agent's name, version, commit and Go version.", apiContent{typeJSON: anyObject})
	return indentedJSON(doc)
}

func (doc *openAPI) path(path string) *apiPath {
	if doc.Paths[path] == nil {
		doc.Paths[path] = new(apiPath)
	}
	return doc.Paths[path]
}

// jsonOf adds a schema to the components under a name, and returns JSON content that refers to that name.
func (doc *openAPI) jsonOf(name string, s *Schema) apiContent {
	doc.Components.Schemas[name] = s
	return apiContent{typeJSON: {Schema: schemaRef(name)}}
}

func schemaRef(name string) *Schema { return &Schema{Ref: "#/components/schemas/" + name} }

// eventsOf describes an operation's answer as server-sent events.
func (doc *openAPI) eventsOf(op Operation) apiMedia {
	events := map[string]*Schema{"done": schemaRef(op.Name + "_response"), "error": schemaRef("error")}
	for _, event := range op.Events {
		name := op.Name + "_" + event.Name + "_event"
		doc.Components.Schemas[name], events[event.Name] = event.object().schema(output), schemaRef(name)
	}
	return apiMedia{&Schema{Type: "string", Description: "The events of x-events, each with JSON as its data. The last is done or error."}, events}
}

func (doc *openAPI) addErrors() {
	content := doc.jsonOf("error", &Schema{
		Type:        "object",
		Description: "An operation may add members that say more about the cause.",
		Required:    []string{"error"},
		Properties:  map[string]*Schema{"error": {Type: "string", Description: "The cause."}},
	})
	for status, description := range errorStatuses {
		response := apiBody{Description: description, Content: content}
		if status == "503" {
			response.Headers = map[string]apiParameter{
				"Retry-After": {Description: "Seconds to wait.", Schema: &Schema{Type: "integer"}},
			}
		}
		doc.Components.Responses["error_"+status] = response
	}
}

func errorResponse(status string) apiBody {
	return apiBody{Ref: "#/components/responses/error_" + status}
}

func (doc *openAPI) addOperation(op Operation) *apiOperation {
	post := &apiOperation{
		ID:          op.Name,
		Description: op.Description,
		Security:    optionalToken,
		RequestBody: &apiBody{Required: true, Content: doc.jsonOf(op.Name+"_request", op.InputSchema())},
		Responses: map[string]apiBody{
			"200": {Description: "The result.", Content: doc.jsonOf(op.Name+"_response", op.OutputSchema())},
		},
	}
	for status := range errorStatuses {
		post.Responses[status] = errorResponse(status)
	}
	for _, declared := range op.Errors {
		// One status has one response, so the operation's causes follow the server's own.
		status := strconv.Itoa(declared.Status)
		earlier := cmp.Or(post.Responses[status].Description, errorStatuses[status])
		post.Responses[status] = apiBody{
			Description: strings.TrimSpace(earlier + "\n\n" + declared.Description),
			Content:     apiContent{typeJSON: {Schema: schemaRef("error")}},
		}
	}
	doc.path(op.Path).Post = post
	return post
}

// textInput returns the name of the input that a plain-text body stands for: the only required one, if it is a string.
func (o Operation) textInput() (name string, ok bool) {
	inputs := o.InputSchema()
	if len(inputs.Required) != 1 || inputs.Properties[inputs.Required[0]].Type != "string" {
		return "", false
	}
	return inputs.Required[0], true
}

// allowPlainText lets the body be the operation's text input, if it has one. The other inputs then go in the query.
func allowPlainText(post *apiOperation, op Operation, mediaTypes []string) {
	textInput, ok := op.textInput()
	if !ok {
		return
	}
	for _, mediaType := range append([]string{"text/plain"}, mediaTypes...) {
		post.RequestBody.Content[mediaType] = anyText
	}
	for _, field := range op.Inputs {
		if field.Name != textInput {
			post.Parameters = append(post.Parameters,
				apiParameter{field.Name, "query", "Read only when the body is plain text.", field.schema(input)})
		}
	}
}

func (doc *openAPI) addGet(path, name, description string, content apiContent) {
	doc.path(path).Get = &apiOperation{
		ID:          "get_" + name,
		Description: description,
		Responses:   map[string]apiBody{"200": {Description: description, Content: content}},
	}
}

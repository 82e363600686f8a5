// Package manifest turns an agent's spec into agent.yaml, validates that file,
// compares two of them, and derives from one what ops, API clients and the Go compiler read.
package manifest

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// formatVersion is the manifest_version that this release writes and reads.
const formatVersion = 1

// A Manifest is a valid agent.yaml, with its defaults filled in.
type Manifest struct {
	ManifestVersion int             `json:"manifest_version"`
	Name            string          `json:"name"`
	Version         string          `json:"version"`
	Description     string          `json:"description"`
	Inputs          []Field         `json:"inputs"`
	Outputs         []Field         `json:"outputs"`
	Capabilities    []string        `json:"capabilities"`
	Dependencies    []string        `json:"dependencies"`
	Resources       Resources       `json:"resources"`
	Runtime         Runtime         `json:"runtime"`
	Operations      []Operation     `json:"operations,omitempty"`
	Examples        []Example       `json:"examples,omitempty"` // of the main operation
	Errors          []DeclaredError `json:"errors,omitempty"`   // of the main operation
	Events          []Event         `json:"events,omitempty"`   // of the main operation
	// MediaTypes are the types besides text/plain that OpenAPI offers for a body of plain text.
	MediaTypes []string `json:"media_types,omitempty"`
}

// Resources is what the agent's VM needs.
type Resources struct {
	VCPU          int `json:"vcpu"`
	MemoryMiB     int `json:"memory_mib"`
	BootTimeoutMS int `json:"boot_timeout_ms"`
}

// Runtime is where the agent answers.
type Runtime struct {
	Port   int    `json:"port"`
	Invoke string `json:"invoke"`
	Health string `json:"health"`
	Ready  string `json:"ready"`
	// TimeoutMS is 0 for the default. [Runtime.Timeout] applies that.
	TimeoutMS int `json:"timeout_ms,omitempty"`
}

// Timeout returns how long an operation's function may take.
func (r Runtime) Timeout() time.Duration {
	return cmp.Or(time.Duration(r.TimeoutMS)*time.Millisecond, protocol.DefaultTimeout)
}

// An Operation is a route that takes a JSON object and returns one.
type Operation struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Path        string          `json:"path"`
	Inputs      []Field         `json:"inputs"`
	Outputs     []Field         `json:"outputs"`
	Examples    []Example       `json:"examples,omitempty"`
	Errors      []DeclaredError `json:"errors,omitempty"`
	Events      []Event         `json:"events,omitempty"`
}

// An Event is one kind of server-sent event that an operation sends before its answer.
type Event struct {
	Name        string  `json:"name"`
	Description string  `json:"description,omitempty"`
	Fields      []Field `json:"fields,omitempty"`
}

// A DeclaredError is one way in which an operation refuses a well-formed request.
type DeclaredError struct {
	Status      int    `json:"status"`
	Description string `json:"description"`
}

// A Field describes a JSON value. The fields under Items and Values have no name.
type Field struct {
	Name        string `json:"name,omitempty"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	// Required is nil for the default: false in inputs, true in outputs.
	Required *bool             `json:"required,omitempty"`
	Default  json.RawMessage   `json:"default,omitempty"`
	Enum     []json.RawMessage `json:"enum,omitempty"`
	// Minimum and Maximum are inclusive. They are empty if there is no such bound.
	Minimum   json.Number `json:"minimum,omitempty"`
	Maximum   json.Number `json:"maximum,omitempty"`
	MaxLength *int        `json:"max_length,omitempty"` // of a string, in code points
	MaxItems  *int        `json:"max_items,omitempty"`  // of an array or a map
	Items     *Field      `json:"items,omitempty"`
	Fields    []Field     `json:"fields,omitempty"`
	Values    *Field      `json:"values,omitempty"`
}

// Parse reads an agent.yaml. If it is not well formed, the error is [Problems], which cite file.
func Parse(file string, data []byte) (*Manifest, error) {
	return parse(&checker{file: file}, data)
}

// Validate is [Parse], and also refuses a manifest that opens but is not fit to deploy:
// one with too little memory to boot, or with a value inside a default that is of the wrong type.
func Validate(file string, data []byte) (*Manifest, error) {
	return parse(&checker{file: file, wantsFitness: true}, data)
}

func parse(c *checker, data []byte) (*Manifest, error) {
	text, err := decodeText(c.file, data)
	if err != nil {
		return nil, err
	}
	var m *Manifest
	root, err := parseYAML(c.file, text)
	if err == nil {
		m, err = c.read(root)
	}
	if err != nil && isSpec(c.file, text) {
		return nil, Problems{{c.file, 1, 1, "", "this is a spec, not a manifest: make agent.yaml from it with `summarizer manifest generate --spec FILE`"}}
	}
	return m, pointOutCurlyQuotes(err, text)
}

var defaultRuntime = Runtime{Port: 8080, Invoke: "/", Health: "/healthz", Ready: "/readyz"}

// AllOperations returns the main operation, named after its path or else the agent, then the others.
func (m *Manifest) AllOperations() []Operation {
	main := Operation{mainName(m.Name, m.Runtime.Invoke), m.Description, m.Runtime.Invoke, m.Inputs, m.Outputs, m.Examples, m.Errors, m.Events}
	return slices.Concat([]Operation{main}, m.Operations)
}

// streams reports whether an operation can answer with server-sent events. With the capability
// "streaming", the main operation can even if it declares none. Its only event is then "done".
func (m *Manifest) streams(op Operation) bool {
	return len(op.Events) > 0 || op.Path == m.Runtime.Invoke && slices.Contains(m.Capabilities, "streaming")
}

func mainName(agent, invoke string) string {
	if name := path.Base(invoke); name != "/" {
		return name
	}
	return agent
}

// Package manifest turns an agent's spec into agent.yaml, validates that file,
// and derives from it what ops, Nomad and API clients read.
package manifest

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"go.yaml.in/yaml/v4"
)

// formatVersion is the manifest_version that this release writes and reads.
const formatVersion = 1

// A Manifest is a valid agent.yaml, with its defaults filled in.
type Manifest struct {
	ManifestVersion int         `json:"manifest_version"`
	Name            string      `json:"name"`
	Version         string      `json:"version"`
	Description     string      `json:"description"`
	Inputs          []Field     `json:"inputs"`
	Outputs         []Field     `json:"outputs"`
	Capabilities    []string    `json:"capabilities"`
	Dependencies    []string    `json:"dependencies"`
	Resources       Resources   `json:"resources"`
	Runtime         Runtime     `json:"runtime"`
	Operations      []Operation `json:"operations,omitempty"`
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
}

// An Operation is a route that takes a JSON object and returns one.
type Operation struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Path        string  `json:"path"`
	Inputs      []Field `json:"inputs"`
	Outputs     []Field `json:"outputs"`
}

// A Field describes a JSON value. Those under Items and Values have no name.
type Field struct {
	Name        string `json:"name,omitempty"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	// Required is nil for the default: false in inputs, true in outputs.
	Required *bool             `json:"required,omitempty"`
	Default  json.RawMessage   `json:"default,omitempty"`
	Enum     []json.RawMessage `json:"enum,omitempty"`
	Items    *Field            `json:"items,omitempty"`
	Fields   []Field           `json:"fields,omitempty"`
	Values   *Field            `json:"values,omitempty"`
}

// Parse reads an agent.yaml. If it is not valid, the error is [Problems], which cite file.
func Parse(file string, data []byte) (*Manifest, error) {
	text, err := decodeText(file, data)
	if err != nil {
		return nil, err
	}
	root, err := parseYAML(file, text)
	if err != nil {
		return nil, err
	}
	return fromTree(file, root)
}

// fromTree validates a document and fills in its defaults.
func fromTree(file string, root *yaml.Node) (*Manifest, error) {
	document, err := validate(file, root)
	if err != nil {
		return nil, err
	}
	m := &Manifest{Capabilities: []string{}, Dependencies: []string{}, Runtime: defaultRuntime}
	if err := json.Unmarshal(document, m); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return m, nil
}

var defaultRuntime = Runtime{Port: 8080, Invoke: "/", Health: "/healthz", Ready: "/readyz"}

// AllOperations returns the main operation, named after its path or else the agent, then the others.
func (m *Manifest) AllOperations() []Operation {
	main := Operation{mainName(m.Name, m.Runtime.Invoke), m.Description, m.Runtime.Invoke, m.Inputs, m.Outputs}
	return slices.Concat([]Operation{main}, m.Operations)
}

func mainName(agent, invoke string) string {
	if name := path.Base(invoke); name != "/" {
		return name
	}
	return agent
}

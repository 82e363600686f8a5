package gogen

import (
	"encoding/json"
	"time"
)

// An Agent is what the generator needs to know of a manifest.
type Agent struct {
	Name, Health, Ready string
	Port                int
	Timeout             time.Duration
	Operations          []Operation
	Manifest, OpenAPI   []byte // the files that the agent serves
}

// An Operation is one route. It streams if it can answer with server-sent events, whether or not it declares any.
type Operation struct {
	Name, Description, Path string
	Inputs, Outputs         []Field
	Events                  []Event
	Errors                  []Error
	TakesText, Streams      bool
}

// An Event is one kind of server-sent event.
type Event struct {
	Name, Description string
	Fields            []Field
}

// An Error is one way in which an operation refuses a request.
type Error struct {
	Status      int
	Description string
}

// A Field is a manifest's field, with Required settled.
type Field struct {
	Name, Type, Description string
	Required                bool
	Default                 json.RawMessage
	Enum                    []json.RawMessage
	Minimum, Maximum        json.Number
	MaxLength, MaxItems     *int
	Items, Values           *Field
	Fields                  []Field
}

// WarningOutput is the output in which the server names the parts of a request that it ignored.
const WarningOutput = "warning"

// A direction says whether a type is read from a request or written to a client.
type direction bool

const input, output direction = true, false

package manifest

import (
	"encoding/json"
	"slices"
)

// A Schema is the JSON Schema of a field, or of an operation's request or response.
type Schema struct {
	Ref           string             `json:"$ref,omitempty"`
	Type          string             `json:"type,omitempty"`
	Description   string             `json:"description,omitempty"`
	Default       json.RawMessage    `json:"default,omitempty"`
	Enum          []json.RawMessage  `json:"enum,omitempty"`
	Minimum       json.Number        `json:"minimum,omitempty"`
	Maximum       json.Number        `json:"maximum,omitempty"`
	MaxLength     *int               `json:"maxLength,omitempty"`
	MaxItems      *int               `json:"maxItems,omitempty"`
	MaxProperties *int               `json:"maxProperties,omitempty"`
	Items         *Schema            `json:"items,omitempty"`
	Required      []string           `json:"required,omitempty"`
	Properties    map[string]*Schema `json:"properties,omitempty"`
	Values        *Schema            `json:"additionalProperties,omitempty"`

	// nullable is set for an optional input, where null counts as absent.
	nullable bool
}

// MarshalJSON writes a schema that allows null as JSON Schema does: with null among its types and choices.
func (s Schema) MarshalJSON() ([]byte, error) {
	type plain Schema // It lacks this method, so marshalling it does not come back here.
	if !s.nullable {
		return json.Marshal(plain(s))
	}
	if s.Enum != nil {
		s.Enum = slices.Concat(s.Enum, []json.RawMessage{json.RawMessage("null")})
	}
	return json.Marshal(struct {
		Types []string `json:"type"`
		plain
	}{[]string{s.Type, "null"}, plain(s)})
}

// InputSchema describes the operation's request.
func (o Operation) InputSchema() *Schema { return objectOf(o.Inputs).schema(input) }

// PlainInputSchema is [Operation.InputSchema] with one type for each field, and no null in any enum.
// Some clients of MCP refuse a schema that allows null, though the agent still accepts that value.
func (o Operation) PlainInputSchema() *Schema {
	s := o.InputSchema()
	s.forbidNull()
	return s
}

func (s *Schema) forbidNull() {
	if s == nil {
		return
	}
	s.nullable = false
	s.Items.forbidNull()
	s.Values.forbidNull()
	for _, property := range s.Properties {
		property.forbidNull()
	}
}

// OutputSchema describes the operation's response.
func (o Operation) OutputSchema() *Schema { return objectOf(o.Outputs).schema(output) }

func (f *Field) schema(dir direction) *Schema {
	if f == nil {
		return nil
	}
	s := &Schema{
		Type: f.Type, Description: f.Description, Default: f.Default, Enum: f.Enum,
		Minimum: f.Minimum, Maximum: f.Maximum, MaxLength: f.MaxLength,
		Items:      f.Items.schema(dir),
		Values:     f.Values.schema(dir),
		Properties: map[string]*Schema{},
	}
	if f.Type == "array" {
		s.MaxItems = f.MaxItems
	} else {
		s.MaxProperties = f.MaxItems
	}
	if s.Values != nil {
		s.Values.nullable = dir == input
	}
	for _, member := range f.Fields {
		property := member.schema(dir)
		if member.isRequired(dir) {
			s.Required = append(s.Required, member.Name)
		} else {
			property.nullable = dir == input
		}
		s.Properties[member.Name] = property
	}
	return s
}

// object returns the field that an event's data must fit.
func (e Event) object() *Field {
	return &Field{Type: "object", Description: e.Description, Fields: e.Fields}
}

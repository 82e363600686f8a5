package manifest

import "encoding/json"

// A Schema is the JSON Schema of a field, or of an operation's request or response.
type Schema struct {
	Ref         string             `json:"$ref,omitempty"`
	Type        string             `json:"type,omitempty"`
	Description string             `json:"description,omitempty"`
	Default     json.RawMessage    `json:"default,omitempty"`
	Enum        []json.RawMessage  `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Values      *Schema            `json:"additionalProperties,omitempty"`
}

// InputSchema describes the operation's request.
func (o Operation) InputSchema() *Schema {
	return (&Field{Type: "object", Fields: o.Inputs}).schema(false)
}

// OutputSchema describes the operation's response.
func (o Operation) OutputSchema() *Schema {
	return (&Field{Type: "object", Fields: o.Outputs}).schema(true)
}

func (f *Field) schema(requiredByDefault bool) *Schema {
	if f == nil {
		return nil
	}
	s := &Schema{
		Type: f.Type, Description: f.Description, Default: f.Default, Enum: f.Enum,
		Items:      f.Items.schema(requiredByDefault),
		Values:     f.Values.schema(requiredByDefault),
		Properties: map[string]*Schema{},
	}
	for _, member := range f.Fields {
		s.Properties[member.Name] = member.schema(requiredByDefault)
		if member.Required == nil && requiredByDefault || member.Required != nil && *member.Required {
			s.Required = append(s.Required, member.Name)
		}
	}
	return s
}

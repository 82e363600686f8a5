package manifest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// checkRules reports what JSON Schema cannot say: repeated names, and values at odds with their field.
func (c *checker) checkRules(root *value) {
	operations := root.get("operations").items()
	for _, operation := range slices.Concat([]*value{root}, operations) {
		c.checkFields(operation.get("inputs"))
		c.checkFields(operation.get("outputs"))
		events := operation.get("events").items()
		c.checkDistinct(members(events, "name"), map[string]string{"done": "the server", "error": "the server"})
		for _, event := range events {
			c.checkFields(event.get("fields"))
		}
	}
	c.checkDistinct(root.get("capabilities").items(), map[string]string{})
	c.checkDistinct(root.get("dependencies").items(), map[string]string{})

	invoke := cmp.Or(root.get("runtime").get("invoke").text(), defaultRuntime.Invoke)
	c.checkDistinct(members(operations, "path"), map[string]string{invoke: "the main operation"})
	c.checkDistinct(members(operations, "name"), map[string]string{mainName(root.get("name").text(), invoke): "the main operation"})
}

func members(mappings []*value, key string) []*value {
	found := make([]*value, len(mappings))
	for i, mapping := range mappings {
		found[i] = mapping.get(key)
	}
	return found
}

// checkDistinct reports each value that repeats an earlier value, or that is already a key of owners.
func (c *checker) checkDistinct(values []*value, owners map[string]string) {
	for _, v := range values {
		if v.text() == "" {
			continue
		}
		if owner, taken := owners[v.text()]; taken {
			c.report(v.node, v.path, "duplicate %s, already used by %s", v.describe(), owner)
		} else {
			owners[v.text()] = v.path
		}
	}
}

func (c *checker) checkFields(list *value) {
	c.checkDistinct(members(list.items(), "name"), map[string]string{})
	for _, field := range list.items() {
		c.checkField(field)
	}
}

// keyTypes gives the types of field that may have each key.
var keyTypes = map[string][]string{
	"items": {"array"}, "fields": {"object"}, "values": {"object"},
	"minimum": {"integer", "number"}, "maximum": {"integer", "number"},
	"max_length": {"string"}, "max_items": {"array", "object"},
}

func (c *checker) checkField(field *value) {
	if field == nil {
		return
	}
	c.checkField(field.get("items"))
	c.checkField(field.get("values"))
	c.checkFields(field.get("fields"))

	typ := field.get("type").text()
	if !slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object"}, typ) {
		return // The schema has reported the fault.
	}
	for key, types := range keyTypes {
		if v := field.get(key); v != nil && !slices.Contains(types, typ) {
			c.report(v.key, v.path, "only for type %s, and this is %s", strings.Join(types, " or "), typ)
		}
	}
	if v := field.get("max_items"); v != nil && field.get("fields") != nil {
		c.report(v.key, v.path, "only for an array or a map, and this object has fields")
	}
	if v := field.get("values"); v != nil && field.get("fields") != nil {
		c.report(v.key, v.path, "an object has fields or values, not both")
	}

	// The items and members of a choice or a default are left to checkFitness.
	outside := Field{Type: typ}
	for key, bound := range map[string]any{"minimum": &outside.Minimum, "maximum": &outside.Maximum, "max_length": &outside.MaxLength, "max_items": &outside.MaxItems} {
		if v := field.get(key); v != nil && json.Unmarshal(v.jsonText(), bound) != nil {
			return // The schema has reported the fault.
		}
	}
	if v := field.get("maximum"); v != nil && outside.lowest() > outside.highest() {
		c.report(v.node, v.path, "got %s, which is less than the minimum, %s", v.describe(), outside.Minimum)
		return
	}
	for _, choice := range field.get("enum").items() {
		c.checkValue(&outside, choice)
	}
	for _, choice := range field.get("enum").items() {
		outside.Enum = append(outside.Enum, choice.jsonText())
	}
	if fallback := field.get("default"); fallback != nil {
		c.checkValue(&outside, fallback)
	}
}

func (c *checker) checkValue(f *Field, v *value) {
	typeCheck{report: c.reportAt(v)}.check(f, gjson.ParseBytes(v.jsonText()), nil)
}

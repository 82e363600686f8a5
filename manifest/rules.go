package manifest

import (
	"cmp"
	"math"
	"reflect"
	"slices"
)

// checkRules reports what JSON Schema cannot say: repeated names, and values at odds with their field.
func (c *checker) checkRules(root *value) {
	operations := root.get("operations").items()
	for _, operation := range slices.Concat([]*value{root}, operations) {
		c.checkFields(operation.get("inputs"))
		c.checkFields(operation.get("outputs"))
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

// checkDistinct reports values that repeat each other, or one that owners already holds.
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

func (c *checker) checkField(field *value) {
	if field == nil {
		return
	}
	c.checkField(field.get("items"))
	c.checkField(field.get("values"))
	c.checkFields(field.get("fields"))

	typ := field.get("type").text()
	if !slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object"}, typ) {
		return // the schema has reported it
	}
	for key, owner := range map[string]string{"items": "array", "fields": "object", "values": "object"} {
		if v := field.get(key); v != nil && typ != owner {
			c.report(v.key, v.path, "only for type %s, and this is %s", owner, typ)
		}
	}
	if v := field.get("values"); v != nil && field.get("fields") != nil {
		c.report(v.key, v.path, "an object has fields or values, not both")
	}

	choices, fallback := field.get("enum").items(), field.get("default")
	for _, v := range slices.Concat(choices, []*value{fallback}) {
		if v != nil && !v.is(typ) {
			c.report(v.node, v.path, "got %s, want the field's type, %s", v.describe(), typ)
		}
	}
	if fallback != nil && len(choices) > 0 {
		c.checkAmong(fallback, choices)
	}
}

func (c *checker) checkAmong(v *value, choices []*value) {
	want := v.json()
	var names []string
	for _, choice := range choices {
		if reflect.DeepEqual(choice.json(), want) {
			return
		}
		names = append(names, choice.text())
	}
	c.report(v.node, v.path, "%s is not in enum; %s", v.describe(), hint(v.text(), names))
}

// is reports whether v has the JSON type typ.
func (v *value) is(typ string) bool {
	switch x := v.json().(type) {
	case string:
		return typ == "string"
	case bool:
		return typ == "boolean"
	case int, int64, uint64:
		return typ == "integer" || typ == "number"
	case float64:
		return typ == "number" || typ == "integer" && x == math.Trunc(x)
	case []any:
		return typ == "array"
	case map[string]any:
		return typ == "object"
	}
	return false
}

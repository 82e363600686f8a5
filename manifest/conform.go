package manifest

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/jsonvalue"
)

// A direction says whether a field is part of a request or of a response.
type direction bool

const (
	input  direction = false
	output direction = true
)

// isRequired applies the default: inputs are optional, and outputs are required.
func (f *Field) isRequired(dir direction) bool {
	if f.Required != nil {
		return *f.Required
	}
	return dir == output
}

// lowest and highest return the bounds of a number, which are infinite if the field has none.
func (f *Field) lowest() float64  { return numberOr(f.Minimum, math.Inf(-1)) }
func (f *Field) highest() float64 { return numberOr(f.Maximum, math.Inf(1)) }

func numberOr(number json.Number, fallback float64) float64 {
	if value, err := number.Float64(); err == nil {
		return value
	}
	return fallback
}

func objectOf(fields []Field) *Field { return &Field{Type: "object", Fields: fields} }

func fieldNamed(fields []Field, name string) *Field {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &fields[i]
	}
	return nil
}

// A pointer is a place in a JSON value: the keys and indexes that lead to it.
type pointer []string

func (p pointer) to(steps ...string) pointer { return slices.Concat(p, steps) }

func (p pointer) item(index int) pointer { return p.to(strconv.Itoa(index)) }

// A typeCheck holds JSON values to the fields that describe them.
type typeCheck struct {
	direction    direction
	allowMissing bool // An example's response need not repeat every output.
	allowUnknown bool // A running agent may say more than its manifest does.
	report       func(at pointer, message string)
}

func (c typeCheck) check(f *Field, v gjson.Result, at pointer) {
	switch {
	case !hasType(v, f.Type):
		c.report(at, fmt.Sprintf("got %s, want the field's type, %s", describeJSON(v), f.Type))
	case f.Enum != nil && !enumHas(f.Enum, v):
		c.report(at, fmt.Sprintf("%s is not in enum; %s", describeJSON(v), hint(v.String(), enumTexts(f.Enum))))
	case v.Type == gjson.Number && v.Num < f.lowest():
		c.report(at, fmt.Sprintf("got %s, want at least the minimum, %s", describeJSON(v), f.Minimum))
	case v.Type == gjson.Number && v.Num > f.highest():
		c.report(at, fmt.Sprintf("got %s, want at most the maximum, %s", describeJSON(v), f.Maximum))
	case f.MaxLength != nil && jsonvalue.Length(v) > *f.MaxLength:
		c.report(at, fmt.Sprintf("got %d characters, want at most max_length, %d", jsonvalue.Length(v), *f.MaxLength))
	case f.MaxItems != nil && jsonvalue.Items(v) > *f.MaxItems:
		c.report(at, fmt.Sprintf("got %d items, want at most max_items, %d", jsonvalue.Items(v), *f.MaxItems))
	case f.Items != nil:
		for i, item := range v.Array() {
			c.check(f.Items, item, at.item(i))
		}
	case f.Values != nil || f.Fields != nil:
		c.checkMembers(f, v, at)
	}
}

func (c typeCheck) checkMembers(f *Field, object gjson.Result, at pointer) {
	present := map[string]bool{}
	for key, v := range object.ForEach {
		if v.Type == gjson.Null && c.direction == input {
			continue // In a request, null counts as absent.
		}
		present[key.Str] = true
		switch member := fieldNamed(f.Fields, key.Str); {
		case f.Values != nil:
			c.check(f.Values, v, at.to(key.Str))
		case member != nil:
			c.check(member, v, at.to(key.Str))
		case !c.allowUnknown:
			c.report(at.to(key.Str), "unknown field; "+hint(key.Str, fieldNames(f.Fields)))
		}
	}
	for _, member := range f.Fields {
		if member.isRequired(c.direction) && !present[member.Name] && !c.allowMissing {
			c.report(at, fmt.Sprintf("the required field %q is missing", member.Name))
		}
	}
}

func fieldNames(fields []Field) (names []string) {
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}

func hasType(v gjson.Result, typ string) bool {
	switch typ {
	case "string":
		return v.Type == gjson.String
	case "integer":
		return v.Type == gjson.Number && v.Num == math.Trunc(v.Num)
	case "number":
		return v.Type == gjson.Number
	case "boolean":
		return v.IsBool()
	case "array":
		return v.IsArray()
	}
	return v.IsObject()
}

// describeJSON returns a value as a message shows it.
func describeJSON(v gjson.Result) string {
	switch {
	case v.IsArray():
		return "a list"
	case v.IsObject():
		return "a mapping"
	case v.Type == gjson.String:
		return quote(v.Str)
	case v.Type == gjson.Null:
		return "nothing"
	}
	return fmt.Sprintf("%.60s", v.Raw)
}

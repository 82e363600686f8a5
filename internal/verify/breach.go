package verify

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// A breach is a test value that breaks exactly one enum or bound, and is otherwise valid.
type breach struct {
	description string
	value       json.RawMessage
}

// breaches returns a breach of each enum and bound in a field, at any depth. Each is made from valid, a value that the field allows.
func breaches(f manifest.Field, path string, valid json.RawMessage) []breach {
	found := ownBreaches(f, path)
	for _, member := range f.Fields {
		current := members(valid)[member.Name]
		if current == nil || string(current) == "null" {
			current = sample(member)
		}
		for _, b := range breaches(member, strings.TrimPrefix(path+"."+member.Name, "."), current) {
			found = append(found, breach{b.description, withMember(valid, member.Name, b.value)})
		}
	}
	if f.Items != nil {
		for _, b := range breaches(*f.Items, path+"[]", element(f, valid)) {
			found = append(found, breach{b.description, repeat(f, b.value, 1)})
		}
	}
	if f.Values != nil {
		for _, b := range breaches(*f.Values, path+".*", element(f, valid)) {
			found = append(found, breach{b.description, repeat(f, b.value, 1)})
		}
	}
	// An agent refuses a body over its limit whatever the body holds, so sending one would show nothing.
	return slices.DeleteFunc(found, func(b breach) bool { return len(b.value) > capacity.MaxBodyBytes })
}

// ownBreaches returns the breaches of the field itself, and not of its members or items.
func ownBreaches(f manifest.Field, path string) (found []breach) {
	add := func(what string, value json.RawMessage) { found = append(found, breach{path + " " + what, value}) }
	if value := outsideEnum(f); value != nil {
		add("outside its enum", value)
	}
	if least, err := f.Minimum.Float64(); err == nil {
		add("under its minimum", number(min(math.Ceil(least)-1, math.Nextafter(least, math.Inf(-1)))))
	}
	if most, err := f.Maximum.Float64(); err == nil {
		add("over its maximum", number(max(math.Floor(most)+1, math.Nextafter(most, math.Inf(1)))))
	}
	if f.MaxLength != nil && *f.MaxLength < capacity.MaxBodyBytes {
		add("over its max_length", json.RawMessage(`"`+strings.Repeat("a", *f.MaxLength+1)+`"`))
	}
	if item := element(f, nil); f.MaxItems != nil && *f.MaxItems*len(item) < capacity.MaxBodyBytes {
		add("over its max_items", repeat(f, item, *f.MaxItems+1))
	}
	return found
}

// outsideEnum returns a value of the field's type that is none of its choices, or nil if it has no enum or none is found.
func outsideEnum(f manifest.Field) json.RawMessage {
	for n := 0; f.Enum != nil && n <= len(f.Enum); n++ {
		candidate := map[string]string{
			"string": `"x` + strconv.Itoa(n) + `"`, "integer": strconv.Itoa(n), "number": strconv.Itoa(n),
			"boolean": strconv.FormatBool(n == 0), "array": "[]", "object": "{}",
		}[f.Type]
		if !slices.ContainsFunc(f.Enum, func(choice json.RawMessage) bool { return string(choice) == candidate }) {
			return json.RawMessage(candidate)
		}
	}
	return nil
}

// sample returns a small value that the field allows.
func sample(f manifest.Field) json.RawMessage {
	switch {
	case f.Default != nil:
		return f.Default
	case f.Enum != nil:
		return f.Enum[0]
	case f.Type == "string" && f.MaxLength != nil && *f.MaxLength == 0:
		return json.RawMessage(`""`)
	case f.Type == "string":
		return json.RawMessage(`"a"`)
	case f.Type == "boolean":
		return json.RawMessage("false")
	case f.Type == "array":
		return json.RawMessage("[]")
	case f.Type == "object":
		object := json.RawMessage("{}")
		for _, member := range f.Fields {
			if member.Required != nil && *member.Required {
				object = withMember(object, member.Name, sample(member))
			}
		}
		return object
	}
	value := 1.0
	if least, err := f.Minimum.Float64(); err == nil {
		value = max(value, math.Ceil(least))
	}
	if most, err := f.Maximum.Float64(); err == nil {
		value = min(value, most)
	}
	return number(value)
}

// element returns the first item of a list or value of a map, or a sample if the collection is empty.
func element(f manifest.Field, collection json.RawMessage) json.RawMessage {
	for _, value := range gjson.ParseBytes(collection).ForEach {
		if value.Type != gjson.Null {
			return json.RawMessage(value.Raw)
		}
	}
	switch {
	case f.Items != nil:
		return sample(*f.Items)
	case f.Values != nil:
		return sample(*f.Values)
	}
	return number(1)
}

// repeat returns a list or a map, as the field's type says, that has the value count times.
func repeat(f manifest.Field, value json.RawMessage, count int) json.RawMessage {
	items := slices.Repeat([]string{string(value)}, count)
	if f.Type == "array" {
		return json.RawMessage("[" + strings.Join(items, ",") + "]")
	}
	for i := range items {
		items[i] = fmt.Sprintf(`"k%d":%s`, i, value)
	}
	return json.RawMessage("{" + strings.Join(items, ",") + "}")
}

func number(value float64) json.RawMessage { return strconv.AppendFloat(nil, value, 'f', -1, 64) }

// members and withMember cannot fail, since they get only the objects of a valid manifest.
func members(object json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	json.Unmarshal(object, &all)
	return all
}

// withMember returns the object with one member set, or with that member removed if value is nil.
func withMember(object json.RawMessage, name string, value json.RawMessage) json.RawMessage {
	all := members(object)
	all[name] = value
	if value == nil {
		delete(all, name)
	}
	text, _ := json.Marshal(all)
	return text
}

// Package strictjson reads a JSON object with gjson, and refuses what gjson would let through or
// choke on: deep nesting, truncation, repeated keys and escapes that are not text.
package strictjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrSyntax is the error for a body that is not JSON at all.
var ErrSyntax = errors.New("the body is not valid JSON")

// ParseObject returns the JSON object in body, which must be valid UTF-8.
func ParseObject(body string) (gjson.Result, error) {
	err := checkStructure(body)
	if err == ErrSyntax || err == nil && !gjson.Valid(body) {
		return gjson.Result{}, locateSyntaxError(body)
	} else if err != nil {
		return gjson.Result{}, err
	}
	root := gjson.Parse(body)
	if !root.IsObject() {
		return gjson.Result{}, fmt.Errorf("the body is %s, want a JSON object", Describe(root))
	}
	return root, nil
}

// locateSyntaxError adds the place of the fault, which gjson does not give. The library's own message is left out, since it quotes the body.
func locateSyntaxError(body string) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), new(json.RawMessage))); ok {
		return fmt.Errorf("%w at byte %d of %d", ErrSyntax, syntax.Offset, len(body))
	}
	return ErrSyntax
}

// Members yields the keys and values of an object that [ParseObject] has checked.
func Members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		rest := skipSeparators(object.Raw[len("{"):])
		for rest[0] != '}' {
			var key, value gjson.Result
			key, rest = cutValue(rest)
			value, rest = cutValue(rest)
			if !yield(key.Str, value) {
				return
			}
		}
	}
}

// cutValue returns the value that json starts with, and what follows its separator.
func cutValue(json string) (value gjson.Result, rest string) {
	if json[0] == '"' {
		end, _ := stringEnd(json, 0)
		value = gjson.Result{Type: gjson.String, Raw: json[:end+1], Str: unescape(json[1:end])}
	} else {
		// Unlike gjson.Parse, this finds where an array or an object ends.
		gjson.ForEachLine(json, func(first gjson.Result) bool {
			value = first
			return false
		})
	}
	return value, skipSeparators(json[len(value.Raw):])
}

func skipSeparators(json string) string { return strings.TrimLeft(json, " \t\r\n,:") }

// Describe names a value's type for a message, without quoting the value.
func Describe(v gjson.Result) string {
	switch {
	case v.Type == gjson.Null:
		return "null"
	case v.Type == gjson.String:
		return "a string"
	case v.Type == gjson.Number:
		return "a number"
	case v.IsBool():
		return "a boolean"
	case v.IsArray():
		return "an array"
	}
	return "an object"
}

// MayEcho reports whether a key may be quoted in a message. It must look like a field's name,
// since any other key could be a credential.
func MayEcho(key string) bool {
	const maxBytes, maxCapitals = 24, 3
	capitals := 0
	for _, c := range key {
		switch {
		case 'A' <= c && c <= 'Z':
			capitals++
		case 'a' <= c && c <= 'z', c == '_', c == '-':
		default:
			return false
		}
	}
	return len(key) <= maxBytes && capitals <= maxCapitals
}

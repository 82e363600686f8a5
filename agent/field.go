package agent

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A field is a JSON value and its place in the request. Its methods read it with no coercion,
// and their errors name the place but never the value.
type field struct {
	gjson.Result
	parent, name string
}

func (f field) path() string {
	if f.parent == "" {
		return f.name
	}
	return f.parent + "." + f.name
}

func (f field) mismatch(want string) error {
	return fmt.Errorf("%s: got %s, want %s", f.path(), describe(f.Result), want)
}

func describe(v gjson.Result) string {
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

func readString[S ~string](f field, dst *S) error {
	if f.Type != gjson.String {
		return f.mismatch("a string")
	}
	*dst = S(f.Str)
	return nil
}

func readBool(f field, dst *bool) error {
	if !f.IsBool() {
		return f.mismatch("a boolean")
	}
	*dst = f.Bool()
	return nil
}

// readInt takes 50.0 and 5e1 for 50, as JSON Schema does. It clamps what an int cannot hold.
func readInt(f field, dst *int) error {
	switch {
	case f.Type != gjson.Number:
		return f.mismatch("an integer")
	case f.Num != math.Trunc(f.Num):
		return fmt.Errorf("%s: got a fraction, want an integer", f.path())
	case f.Num >= math.MaxInt:
		*dst = math.MaxInt
	case f.Num <= math.MinInt:
		*dst = math.MinInt
	default:
		*dst = int(f.Int())
	}
	return nil
}

// eachField visits the members of an object that are not null, then checks for the required ones.
func (f field) eachField(visit func(field) error, required ...string) error {
	if !f.IsObject() {
		return f.mismatch("an object")
	}
	parent := f.path()
	var seen uint
	for key, rest := nextValue(f.Raw[1:]); key.Exists(); key, rest = nextValue(rest) {
		member := field{parent: parent, name: key.Str}
		if member.Result, rest = nextValue(rest); member.Type == gjson.Null {
			continue
		}
		if i := slices.Index(required, key.Str); i >= 0 {
			seen |= 1 << i
		}
		if err := visit(member); err != nil {
			return err
		}
	}
	for i, name := range required {
		if seen&(1<<i) == 0 {
			return fmt.Errorf("%s: required, but missing", field{parent: parent, name: name}.path())
		}
	}
	return nil
}

// nextValue reads the next key or value of a valid object. At its end the value does not exist.
func nextValue(json string) (value gjson.Result, rest string) {
	switch json = strings.TrimLeft(json, " \t\r\n,:"); json[0] {
	case '}':
	case '"':
		end, _ := stringEnd(json, 0)
		value = gjson.Result{Type: gjson.String, Raw: json[:end+1], Str: unescape(json[1:end])}
	default:
		gjson.ForEachLine(json, func(first gjson.Result) bool {
			value = first
			return false
		})
	}
	return value, json[len(value.Raw):]
}

// readList reads the first keep items of an array into dst. The rest are checked and dropped,
// since 2 MiB of tiny items would fill the guest.
func readList[T any](f field, dst *[]T, keep int, read func(field, *T) error) (err error) {
	if !f.IsArray() {
		return f.mismatch("an array")
	}
	var item, zero T
	index := 0
	f.ForEach(func(_, value gjson.Result) bool {
		item = zero
		if read(field{Result: value}, &item) != nil {
			// Read it again for the message, so that the path is built only when it is needed.
			err = read(field{value, f.parent, f.name + "[" + strconv.Itoa(index) + "]"}, &item)
			return false
		}
		if index < keep {
			*dst = append(*dst, item)
		}
		index++
		return true
	})
	return err
}

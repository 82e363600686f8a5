package server

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/server/internal/strictjson"
)

// A Field names a member of a request, and the variable that [Request.Decode] stores it in.
type Field struct {
	name     string
	required bool
	isString bool
	given    *bool
	read     func(gjson.Result, *ignoredFields) *fieldError
}

// Required makes it an error to leave the field out.
func (f Field) Required() Field {
	f.required = true
	return f
}

// Given sets *given to true if the request has the field.
func (f Field) Given(given *bool) Field {
	f.given = given
	return f
}

// String is a field that holds a string.
func String[S ~string](name string, into *S) Field {
	return Field{name: name, isString: true, read: func(v gjson.Result, _ *ignoredFields) *fieldError {
		if v.Type != gjson.String {
			return wrongType(v, "a string")
		}
		*into = S(v.Str)
		return nil
	}}
}

// Bool is a field that holds true or false.
func Bool(name string, into *bool) Field {
	return Field{name: name, read: func(v gjson.Result, _ *ignoredFields) *fieldError {
		if !v.IsBool() {
			return wrongType(v, "a boolean")
		}
		*into = v.Bool()
		return nil
	}}
}

// Number is a field that holds any number.
func Number(name string, into *float64) Field {
	return Field{name: name, read: func(v gjson.Result, _ *ignoredFields) *fieldError {
		if v.Type != gjson.Number {
			return wrongType(v, "a number")
		}
		*into = v.Num
		return nil
	}}
}

// Int is a field that holds an integer. It takes 50.0 and 5e1 for 50, as JSON Schema does,
// and clamps what an int cannot hold.
func Int(name string, into *int) Field {
	return Field{name: name, read: func(v gjson.Result, _ *ignoredFields) *fieldError {
		switch {
		case v.Type != gjson.Number:
			return wrongType(v, "an integer")
		case v.Num != math.Trunc(v.Num):
			return &fieldError{problem: "got a fraction, want an integer"}
		case v.Num >= math.MaxInt:
			*into = math.MaxInt
		case v.Num <= math.MinInt:
			*into = math.MinInt
		default:
			*into = int(v.Int())
		}
		return nil
	}}
}

// Object is a field that holds an object with those fields.
func Object(name string, fields ...Field) Field {
	return Field{name: name, read: func(v gjson.Result, ignored *ignoredFields) *fieldError {
		return readMembers(v, fields, ignored)
	}}
}

// List is a field that holds a list. item returns the field, of any name, that reads one item.
// Items after the first keep are checked and dropped, since 2 MiB of tiny ones would fill a guest.
func List[T any](name string, into *[]T, keep int, item func(*T) Field) Field {
	return Field{name: name, read: func(v gjson.Result, ignored *ignoredFields) (err *fieldError) {
		if !v.IsArray() {
			return wrongType(v, "an array")
		}
		var current, zero T
		itemField, index := item(&current), 0
		v.ForEach(func(_, value gjson.Result) bool {
			current = zero
			if err = itemField.read(value, ignored); err != nil {
				err.inside("[" + strconv.Itoa(index) + "]")
				return false
			}
			if index < keep {
				*into = append(*into, current)
			}
			index++
			return true
		})
		return err
	}}
}

// StringMap is a field that holds an object of strings under any names. It keeps the first keep.
func StringMap(name string, into *map[string]string, keep int) Field {
	return Field{name: name, read: func(v gjson.Result, _ *ignoredFields) *fieldError {
		if !v.IsObject() {
			return wrongType(v, "an object")
		}
		*into = map[string]string{}
		for key, value := range strictjson.Members(v) {
			switch {
			case value.Type == gjson.Null:
			case value.Type != gjson.String:
				return wrongType(value, "a string").inside("*") // The key is the client's text, so it is not quoted.
			case len(*into) < keep:
				(*into)[key] = value.Str
			}
		}
		return nil
	}}
}

// store reads a value that is not null into the field's variable.
func (f Field) store(v gjson.Result, ignored *ignoredFields) *fieldError {
	if f.given != nil {
		*f.given = true
	}
	if err := f.read(v, ignored); err != nil {
		return err.inside(f.name)
	}
	return nil
}

// readMembers stores each member of an object in its field, and then looks for required fields that it lacks.
func readMembers(object gjson.Result, fields []Field, ignored *ignoredFields) *fieldError {
	if !object.IsObject() {
		return wrongType(object, "an object")
	}
	found := make([]string, 0, 8) // the required fields that the object has
	for name, value := range strictjson.Members(object) {
		if value.Type == gjson.Null {
			continue
		}
		i := slices.IndexFunc(fields, func(f Field) bool { return f.name == name })
		if i < 0 {
			ignored.addField(name, fields)
			continue
		}
		if err := fields[i].store(value, ignored); err != nil {
			return err
		}
		if fields[i].required {
			found = append(found, name)
		}
	}
	for _, f := range fields {
		if f.required && !slices.Contains(found, f.name) {
			return &fieldError{f.name, "required, but missing"}
		}
	}
	return nil
}

// A fieldError is a fault at a place in a request, such as session.locators[1].type.
// The place is built from the inside out as the error returns, so a good request pays nothing for it.
type fieldError struct{ path, problem string }

func (e *fieldError) Error() string { return e.path + ": " + e.problem }

// inside adds the member or the index that holds the place so far.
func (e *fieldError) inside(parent string) *fieldError {
	if e.path != "" && !strings.HasPrefix(e.path, "[") {
		parent += "."
	}
	e.path = parent + e.path
	return e
}

// orNil keeps a nil *fieldError from becoming an error that is not nil.
func (e *fieldError) orNil() error {
	if e == nil {
		return nil
	}
	return e
}

func wrongType(v gjson.Result, want string) *fieldError {
	return &fieldError{problem: "got " + strictjson.Describe(v) + ", want " + want}
}

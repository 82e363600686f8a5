package server

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/server/internal/strictjson"
)

// A Field names a member of a request, and the variable that [Request.Decode] stores it in.
type Field struct {
	name      string
	required  bool
	isString  bool
	takesNull bool // Null is a value of this field, and does not mean that the field is absent.
	given     *bool
	fallback  string  // the default as JSON, or "" if there is none
	members   []Field // the fields of an object
	read      func(gjson.Result, *Request) *fieldError
}

// Name returns the name of the member that the field reads.
func (f Field) Name() string { return f.name }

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

// Default gives the field a value, written as JSON, for a request that lacks the field.
func (f Field) Default(json string) Field {
	f.fallback = json
	return f
}

// String is a field that holds a string.
func String[S ~string](name string, into *S) Field {
	return Field{name: name, isString: true, read: func(v gjson.Result, _ *Request) *fieldError {
		if v.Type != gjson.String {
			return wrongType(v, "a string")
		}
		*into = S(v.Str)
		return nil
	}}
}

// Bool is a field that holds true or false.
func Bool(name string, into *bool) Field {
	return Field{name: name, read: func(v gjson.Result, _ *Request) *fieldError {
		if !v.IsBool() {
			return wrongType(v, "a boolean")
		}
		*into = v.Bool()
		return nil
	}}
}

// Number is a field that holds any number.
func Number(name string, into *float64) Field {
	return Field{name: name, read: func(v gjson.Result, _ *Request) *fieldError {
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
	return Field{name: name, read: func(v gjson.Result, _ *Request) *fieldError {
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

// Raw is a field that holds a JSON value of any type, which it stores as the client wrote it.
func Raw(name string, into *JSON) Field {
	return Field{name: name, takesNull: true, read: func(v gjson.Result, _ *Request) *fieldError {
		*into = JSON(v.Raw)
		return nil
	}}
}

// JSON is the text of a value whose type the spec leaves open.
type JSON string

// Object is a field that holds an object with those fields.
func Object(name string, fields ...Field) Field {
	return Field{name: name, members: fields, read: func(v gjson.Result, r *Request) *fieldError {
		return r.readMembers(v, fields)
	}}
}

// store reads a value that the request gives into the field's variable.
func (r *Request) store(f *Field, v gjson.Result) *fieldError {
	if f.given != nil {
		*f.given = true
	}
	return f.read(v, r).inside(f.name)
}

// readMembers stores each member of an object in its field, and then deals with the fields that the object lacks.
func (r *Request) readMembers(object gjson.Result, fields []Field) *fieldError {
	if !object.IsObject() {
		return wrongType(object, "an object")
	}
	found := make([]int, 0, 32) // indexes into fields
	for name, value := range strictjson.Members(object) {
		if value.Type == gjson.Null {
			continue
		}
		i := slices.IndexFunc(fields, func(f Field) bool { return f.name == name })
		if i < 0 {
			r.ignored.addField(name, fields)
			continue
		}
		if err := r.store(&fields[i], value); err != nil {
			return err
		}
		found = append(found, i)
	}
	return r.fillAbsent(fields, found)
}

// fillAbsent gives each field whose index is not in found its default, or fails if the field is required.
func (r *Request) fillAbsent(fields []Field, found []int) *fieldError {
	for i := range fields {
		if slices.Contains(found, i) {
			continue
		}
		if fields[i].required {
			return &fieldError{fields[i].name, "required, but missing"}
		}
		if err := r.applyDefault(&fields[i]); err != nil {
			return err
		}
	}
	return nil
}

// applyDefault stores an absent field's default. An absent object with no default gets the defaults of its members.
func (r *Request) applyDefault(f *Field) *fieldError {
	if f.fallback != "" {
		return f.read(gjson.Parse(f.fallback), r).inside(f.name)
	}
	for i := range f.members {
		if err := r.applyDefault(&f.members[i]); err != nil {
			return err.inside(f.name)
		}
	}
	return nil
}

// A fieldError is a fault at a place in a request, such as session.locators[1].type.
// The place is built from the inside out as the error returns, so a good request pays nothing for it.
type fieldError struct{ path, problem string }

// inside puts the name or the index of the enclosing value in front of the path. A nil error stays nil.
func (e *fieldError) inside(parent string) *fieldError {
	if e == nil {
		return nil
	}
	if e.path != "" && !strings.HasPrefix(e.path, "[") {
		parent += "."
	}
	e.path = parent + e.path
	return e
}

// forClient returns the fault as an [*Error], or nil if there is none.
func (e *fieldError) forClient() error {
	if e == nil {
		return nil
	}
	return &Error{Status: 422, Message: e.path + ": " + e.problem}
}

func wrongType(v gjson.Result, want string) *fieldError {
	return &fieldError{problem: "got " + strictjson.Describe(v) + ", want " + want}
}

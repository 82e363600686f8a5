package server

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/jsonvalue"
)

// OneOf limits the field to an enum. Each choice is written as JSON.
func (f Field) OneOf(choices ...string) Field {
	read := f.read
	f.read = func(v gjson.Result, r *Request) *fieldError {
		// A value of the wrong type gets the error for that, which is the more useful one.
		if err := read(v, r); err != nil {
			return err
		}
		if !slices.ContainsFunc(choices, func(choice string) bool { return jsonvalue.Equal(v, gjson.Parse(choice)) }) {
			return &fieldError{problem: "want one of " + strings.Join(choices, ", ")}
		}
		return nil
	}
	return f
}

// Minimum refuses a number that is less than least.
func (f Field) Minimum(least float64) Field {
	return f.refusing(func(v gjson.Result) bool { return v.Type == gjson.Number && v.Num < least }, "at least", least, "")
}

// Maximum refuses a number that is more than most.
func (f Field) Maximum(most float64) Field {
	return f.refusing(func(v gjson.Result) bool { return v.Type == gjson.Number && v.Num > most }, "at most", most, "")
}

// MaxLength refuses a string that has more code points than most.
func (f Field) MaxLength(most int) Field {
	return f.refusing(func(v gjson.Result) bool { return jsonvalue.Length(v) > most }, "at most", float64(most), " characters")
}

// MaxItems refuses a list or a map that has more members than most.
func (f Field) MaxItems(most int) Field {
	return f.refusing(func(v gjson.Result) bool { return jsonvalue.Items(v) > most }, "at most", float64(most), " items")
}

// refusing adds a bound. The bound is checked before the value is read, so an oversize list takes no memory.
func (f Field) refusing(isOutside func(gjson.Result) bool, relation string, bound float64, unit string) Field {
	read := f.read
	f.read = func(v gjson.Result, r *Request) *fieldError {
		if isOutside(v) {
			return &fieldError{problem: "want " + relation + " " + strconv.FormatFloat(bound, 'f', -1, 64) + unit}
		}
		return read(v, r)
	}
	return f
}

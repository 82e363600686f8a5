// Package jsonvalue measures and compares JSON values as a field's constraints do.
// The guest's server and the checks of a manifest both use it, so an example that one accepts, the other does too.
package jsonvalue

import (
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Length returns what max_length limits: the code points of a string. It is 0 for any other value.
func Length(v gjson.Result) int { return utf8.RuneCountInString(v.Str) }

// Items returns what max_items limits: the length of a list, or how many members of an object are not null.
// It is 0 for any other value.
func Items(v gjson.Result) (count int) {
	if v.Type != gjson.JSON {
		return 0
	}
	for _, value := range v.ForEach {
		if v.IsArray() || value.Type != gjson.Null {
			count++
		}
	}
	return count
}

// Equal reports whether two values are the same, as for an enum. Spacing, the order of keys and members that are null do not count.
func Equal(a, b gjson.Result) bool {
	if a.Type != gjson.JSON || b.Type != gjson.JSON {
		return a.Type == b.Type && a.Str == b.Str && a.Num == b.Num
	}
	if a.IsArray() != b.IsArray() || Items(a) != Items(b) {
		return false
	}
	for key, member := range a.ForEach {
		if !Equal(member, b.Get(gjson.Escape(key.String()))) {
			return false
		}
	}
	return true
}

package server

import (
	"strconv"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/jsonvalue"

	"github.com/unikernel-fabric/summarizer/agent/server/internal/strictjson"
)

// maxCollectionBytes bounds the slices and maps that one request is decoded into. An item can take
// three bytes of JSON and hundreds of bytes of memory, so the limit on the body is not enough.
const maxCollectionBytes = 12 << 20

// Slice is a field that holds a list. item returns the field, of any name, that reads one item.
// A list that would take too much memory is refused.
func Slice[T any](name string, into *[]T, item func(*T) Field) Field {
	return Field{name: name, read: func(v gjson.Result, r *Request) *fieldError {
		if !v.IsArray() {
			return wrongType(v, "an array")
		}
		var current, zero T
		count, field := jsonvalue.Items(v), item(&current)
		if err := r.reserve(count * int(unsafe.Sizeof(current))); err != nil {
			return err
		}
		*into = make([]T, 0, count)
		for index, member := range v.ForEach {
			current = zero
			if err := field.read(member, r); err != nil {
				return err.inside("[" + strconv.Itoa(int(index.Num)) + "]")
			}
			*into = append(*into, current)
		}
		return nil
	}}
}

// Map is a field that holds an object with any names. value returns the field, of any name, that reads one value.
// A map that would take too much memory is refused.
func Map[T any](name string, into *map[string]T, value func(*T) Field) Field {
	return Field{name: name, read: func(v gjson.Result, r *Request) *fieldError {
		if !v.IsObject() {
			return wrongType(v, "an object")
		}
		var current, zero T
		count, field := jsonvalue.Items(v), value(&current)
		// A Go map has a header and at least eight slots, and over half of its slots may be empty.
		if err := r.reserve(max(3*count, 12) * int(unsafe.Sizeof(name)+unsafe.Sizeof(current))); err != nil {
			return err
		}
		*into = make(map[string]T, count)
		for key, member := range strictjson.Members(v) {
			if member.Type == gjson.Null && !field.takesNull {
				continue
			}
			current = zero
			if err := field.read(member, r); err != nil {
				return err.inside(nameOfKey(key, len(*into)+1))
			}
			(*into)[key] = current
		}
		return nil
	}}
}

// reserve charges the request for the memory of one slice or map.
func (r *Request) reserve(bytes int) *fieldError {
	if r.collectionBytes += bytes; r.collectionBytes > maxCollectionBytes {
		return &fieldError{problem: "the request has more items than the agent has memory for: send fewer"}
	}
	return nil
}

// nameOfKey returns how a message names a map's nth key. A key that could be a credential is named by its place.
func nameOfKey(key string, n int) string {
	asName := strings.Map(func(r rune) rune {
		if r < 'A' || r > 'Z' {
			return 'a'
		}
		return r
	}, key)
	switch {
	case key != "" && strictjson.MayEcho(key):
		return key
	case strictjson.MayEcho(asName): // Only the key's length and its capitals are judged.
		return "[" + strconv.Quote(key) + "]"
	}
	return "[key " + strconv.Itoa(n) + "]"
}

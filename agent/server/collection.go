package server

import (
	"strconv"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/agent/server/internal/strictjson"
)

// maxCollectionBytes bounds the slices and maps that one request is decoded into. An item can take
// three bytes of JSON and hundreds of bytes of memory, so the limit on the body is not enough.
const maxCollectionBytes = 12 << 20

// Slice is a field that holds a list. item returns the field, of any name, that reads one item.
// A list that would take too much memory is refused.
func Slice[T any](name string, into *[]T, item func(*T) Field) Field {
	return Field{name: name, read: func(v gjson.Result, r *Request) *fieldError {
		if v.IsArray() {
			count := countItems(v)
			if err := r.reserve(count * int(unsafe.Sizeof((*into)[0]))); err != nil {
				return err
			}
			*into = make([]T, 0, count)
		}
		return readItems(v, r, item, func(value T) { *into = append(*into, value) })
	}}
}

// Map is a field that holds an object with any names. value returns the field, of any name, that reads one value.
// A map that would take too much memory is refused.
func Map[T any](name string, into *map[string]T, value func(*T) Field) Field {
	return Field{name: name, read: func(v gjson.Result, r *Request) *fieldError {
		if v.IsObject() {
			// A Go map has a header and at least eight slots, and over half of its slots may be empty.
			count, slotBytes := countItems(v), int(unsafe.Sizeof(name)+unsafe.Sizeof((*into)[""]))
			if err := r.reserve(max(3*count, 12) * slotBytes); err != nil {
				return err
			}
			*into = make(map[string]T, count)
		}
		return readEntries(v, r, value, func(key string, value T) { (*into)[key] = value })
	}}
}

// List is like [Slice], but it checks and then drops the items after the first keep. The answer's warning says so.
func List[T any](name string, into *[]T, keep int, item func(*T) Field) Field {
	return Field{name: name, read: func(v gjson.Result, r *Request) *fieldError {
		count := 0
		err := readItems(v, r, item, func(value T) {
			if count++; count <= keep {
				*into = append(*into, value)
			}
		})
		if count > keep {
			r.ignored.addDrop(name, keep)
		}
		return err
	}}
}

// StringMap is like a [Map] of strings, but it checks and then drops the entries after the first keep. The answer's warning says so.
func StringMap(name string, into *map[string]string, keep int) Field {
	return Field{name: name, read: func(v gjson.Result, r *Request) *fieldError {
		*into = map[string]string{}
		count := 0
		err := readEntries(v, r, func(value *string) Field { return String("", value) }, func(key, value string) {
			if count++; count <= keep {
				(*into)[key] = value
			}
		})
		if count > keep {
			r.ignored.addDrop(name, keep)
		}
		return err
	}}
}

// reserve charges the request for the memory of one slice or map.
func (r *Request) reserve(bytes int) *fieldError {
	if r.collectionBytes += bytes; r.collectionBytes > maxCollectionBytes {
		return &fieldError{problem: "the request has more items than the agent has memory for: send fewer"}
	}
	return nil
}

// countItems returns the length of a list, or how many members of an object are not null.
func countItems(v gjson.Result) (count int) {
	for _, value := range v.ForEach {
		if v.IsArray() || value.Type != gjson.Null {
			count++
		}
	}
	return count
}

// readItems decodes each item of a list, and passes it to add.
func readItems[T any](list gjson.Result, r *Request, item func(*T) Field, add func(T)) *fieldError {
	if !list.IsArray() {
		return wrongType(list, "an array")
	}
	var current, zero T
	field := item(&current)
	for index, value := range list.ForEach {
		current = zero
		if err := field.read(value, r); err != nil {
			return err.inside("[" + strconv.Itoa(int(index.Num)) + "]")
		}
		add(current)
	}
	return nil
}

// readEntries decodes each member of an object, and passes it to add.
func readEntries[T any](object gjson.Result, r *Request, value func(*T) Field, add func(string, T)) *fieldError {
	if !object.IsObject() {
		return wrongType(object, "an object")
	}
	var current, zero T
	field := value(&current)
	for key, member := range strictjson.Members(object) {
		if member.Type == gjson.Null && !field.takesNull {
			continue
		}
		current = zero
		if err := field.read(member, r); err != nil {
			return err.inside("*") // The key is the client's text, so it is not quoted.
		}
		add(key, current)
	}
	return nil
}

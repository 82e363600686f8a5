package strictjson

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/tidwall/gjson"
)

// maxDepth bounds nesting because gjson's validator recurses, and the guest has 128 MiB.
const maxDepth = 32

// checkStructure makes one pass over JSON that may be malformed, to find deep nesting,
// repeated keys and lone surrogates. Syntax is left to gjson.
func checkStructure(json string) error {
	keys := openKeys{json: json, seed: maphash.MakeSeed()}
	var firstKey [maxDepth]int // where in keys.list each open object's keys start
	depth, lastString := 0, -1
	for i := 0; i < len(json); i++ {
		switch json[i] {
		case '"':
			end, ok := stringEnd(json, i)
			if !ok {
				return fmt.Errorf("the body is not valid text: the escape at byte %d is half of a surrogate pair", end)
			}
			lastString, i = i, end
		case ':':
			if lastString >= 0 {
				keys.add(lastString)
			}
			lastString = -1
		case '{', '[':
			if depth == maxDepth {
				return fmt.Errorf("the body is nested over %d deep", maxDepth)
			}
			firstKey[depth] = len(keys.list)
			depth++
		case '}', ']':
			if depth == 0 {
				return ErrSyntax
			}
			depth--
			if err := keys.closeObject(firstKey[depth]); err != nil {
				return err
			}
		}
	}
	return nil
}

// openKeys holds the keys of the objects that are open.
type openKeys struct {
	json string
	seed maphash.Seed
	list []key
}

// A key is kept small because 2 MiB can hold 400,000 of them.
type key struct{ hash, offset uint32 }

func (o *openKeys) add(offset int) {
	if len(o.list) == cap(o.list) {
		o.list = slices.Grow(o.list, max(8, len(o.list))) // Doubling leaves less garbage than append does.
	}
	k := key{offset: uint32(offset)}
	k.hash = uint32(maphash.String(o.seed, o.name(k)))
	o.list = append(o.list, k)
}

func (o *openKeys) name(k key) string { return gjson.Parse(o.json[k.offset:]).Str }

// closeObject drops the keys from first on, and reports the earliest repeat among them.
func (o *openKeys) closeObject(first int) error {
	keys := o.list[first:]
	o.list = o.list[:first]
	slices.SortFunc(keys, func(a, b key) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.offset, b.offset))
	})
	var earliest *key
	for i := range keys {
		if (earliest == nil || keys[i].offset < earliest.offset) && o.repeats(keys[i], keys[:i]) {
			earliest = &keys[i]
		}
	}
	if earliest == nil {
		return nil
	}
	if name := o.name(*earliest); MayEcho(name) {
		return fmt.Errorf("the key %q is repeated at byte %d", name, earliest.offset)
	}
	return fmt.Errorf("a key is repeated at byte %d", earliest.offset)
}

// repeats reports whether k has the name of one of the keys that are sorted before it.
func (o *openKeys) repeats(k key, before []key) bool {
	for i := len(before) - 1; i >= 0 && before[i].hash == k.hash; i-- {
		if o.name(before[i]) == o.name(k) {
			return true
		}
	}
	return false
}

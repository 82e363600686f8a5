package agent

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// parseObject returns the JSON object in body. It refuses what gjson would let through or
// choke on: invalid text, deep nesting, truncation and repeated keys.
func parseObject(body string) (field, error) {
	if !utf8.ValidString(body) {
		return field{}, errInvalidText
	}
	body = strings.TrimPrefix(body, "\ufeff")
	scan := structure{json: body, seed: maphash.MakeSeed()}
	if err := scan.check(); err != nil {
		return field{}, err
	}
	if !gjson.Valid(body) {
		return field{}, badRequest("the body is not valid JSON")
	}
	root := gjson.Parse(body)
	if !root.IsObject() {
		return field{}, badRequest("the body is %s, want a JSON object", describe(root))
	}
	return field{Result: root}, nil
}

// A structure is one pass over JSON that may be malformed. Syntax is left to gjson.
type structure struct {
	json string
	seed maphash.Seed
	keys []key // of the objects that are open
}

// A key is small because 2 MiB can hold 400,000 of them.
type key struct{ hash, offset uint32 }

func (s *structure) check() error {
	var firstKey [maxDepth]int
	depth, lastString := 0, -1
	for i := 0; i < len(s.json); i++ {
		switch s.json[i] {
		case '"':
			end, ok := stringEnd(s.json, i)
			if !ok {
				return badRequest("the body is not valid text: the escape at byte %d is half of a surrogate pair", end)
			}
			lastString, i = i, end
		case ':':
			if lastString >= 0 {
				s.addKey(lastString)
			}
			lastString = -1
		case '{', '[':
			if depth == maxDepth {
				return badRequest("the body is nested over %d deep", maxDepth)
			}
			firstKey[depth] = len(s.keys)
			depth++
		case '}', ']':
			if depth == 0 {
				return nil
			}
			depth--
			if err := s.closeObject(firstKey[depth]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *structure) addKey(offset int) {
	if len(s.keys) == cap(s.keys) {
		s.keys = slices.Grow(s.keys, max(8, len(s.keys))) // doubling leaves less garbage than append
	}
	k := key{offset: uint32(offset)}
	k.hash = uint32(maphash.String(s.seed, s.name(k)))
	s.keys = append(s.keys, k)
}

func (s *structure) name(k key) string { return gjson.Parse(s.json[k.offset:]).Str }

// closeObject drops the keys from first on, and reports the earliest repeat among them.
func (s *structure) closeObject(first int) error {
	keys := s.keys[first:]
	s.keys = s.keys[:first]
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.offset, b.offset)) })
	var repeat key
	for i, k := range keys {
		if repeat.offset != 0 && repeat.offset < k.offset {
			continue
		}
		for j := i - 1; j >= 0 && keys[j].hash == k.hash; j-- {
			if s.name(keys[j]) == s.name(k) {
				repeat = k
				break
			}
		}
	}
	if repeat.offset == 0 {
		return nil
	}
	// Only what looks like a field name is echoed: any other key could be a credential.
	const longestFieldName = 20
	if name := s.name(repeat); len(name) <= longestFieldName && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" {
		return badRequest("the key %q is repeated at byte %d", name, repeat.offset)
	}
	return badRequest("a key is repeated at byte %d", repeat.offset)
}

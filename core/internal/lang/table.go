package lang

import (
	"math/bits"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A table has a set of bits for each listed word: its roles, or the languages that have the word.
// It is an open-addressed table and not a map, since it is asked about every distinct word of a text,
// and a map is slow to build under emulation.
type table []slot

type slot struct {
	key  word.Key
	bits uint64 // zero if the slot is free
}

// newTable returns a table for so many words. It stays mostly empty, since most look-ups miss.
func newTable(words int) table { return make(table, 2<<bits.Len(uint(words))) }

// slot returns the slot that has the key, or the free slot where it would go.
func (t table) slot(key word.Key) *slot {
	const mixer = 0xD6E8FEB86659FD93 // any large odd number with mixed bits
	mask := len(t) - 1
	i := int(key*mixer>>33) & mask
	for t[i].bits != 0 && t[i].key != key {
		i = (i + 1) & mask
	}
	return &t[i]
}

func (t table) add(key word.Key, bits uint64) {
	slot := t.slot(key)
	slot.key, slot.bits = key, slot.bits|bits
}

// addWords adds each word of a list. Each gets bits, and the first word of each phrase also gets openerBits.
func (t table) addWords(words string, bits, openerBits uint64) {
	for words != "" {
		var entry string
		if entry, words = cutAt(words, ' '); entry == "" {
			continue
		}
		var key word.Key
		opener := openerBits
		for _, r := range entry {
			if r == '_' {
				t.add(key, opener)
				r, opener = ' ', 0
			}
			key = key.Append(word.Of(r))
		}
		t.add(key, bits)
	}
}

// maxEntries returns a bound on the entries that addWords makes of a list.
func maxEntries(words string) int { return strings.Count(words, " ") + strings.Count(words, "_") + 1 }

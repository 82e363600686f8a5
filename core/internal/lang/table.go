package lang

import "github.com/unikernel-fabric/summarizer/core/internal/word"

// A table has a set of bits for each listed word: its roles, or the languages that have the word.
// It is an open-addressed table and not a map, since it is asked about every distinct word of a text, and is made at build time.
type table struct {
	// slots has indexes into entries, or 0 where it is free. Its length is a power of two. It is mostly free, since most look-ups miss.
	slots   []uint16
	entries []entry // The first is for every word that is not listed.
}

type entry struct {
	key  word.Key
	bits uint64
}

// slot returns the slot that has the key, or the free slot where it would go.
func (t *table) slot(key word.Key) *uint16 {
	const mixer = 0xD6E8FEB86659FD93 // any large odd number with mixed bits
	mask := len(t.slots) - 1
	i := int(key*mixer>>33) & mask
	for t.slots[i] != 0 && t.entries[t.slots[i]].key != key {
		i = (i + 1) & mask
	}
	return &t.slots[i]
}

func (t *table) bitsOf(key word.Key) uint64 { return t.entries[*t.slot(key)].bits }

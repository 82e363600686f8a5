package lang

import (
	"math/bits"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A roleTable has the role of each listed word. It is an open-addressed table and not a map,
// since it is asked about every distinct word of a text, and a map is slow to build under emulation.
type roleTable []roleSlot

type roleSlot struct {
	key  word.Key
	role Role // zero if the slot is free
}

// newRoleTable returns a table for so many words. It stays mostly empty, since most look-ups miss.
func newRoleTable(words int) roleTable { return make(roleTable, 2<<bits.Len(uint(words))) }

// slot returns the slot that has the key, or the free one where it would go.
func (t roleTable) slot(key word.Key) *roleSlot {
	const mixer = 0xD6E8FEB86659FD93 // any large odd number with mixed bits
	mask := len(t) - 1
	i := int(key*mixer>>33) & mask
	for t[i].role != 0 && t[i].key != key {
		i = (i + 1) & mask
	}
	return &t[i]
}

func (t roleTable) add(key word.Key, role Role) {
	slot := t.slot(key)
	slot.key, slot.role = key, slot.role|role
}

package summarize

import (
	"hash/maphash"
	"math/bits"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// spareSlots bounds the extra slots that a sentenceSet takes to stay sparse, and so quick.
const spareSlots = 1 << 14

// A sentenceSet finds the sentences of one text that repeat an earlier sentence, whatever their whitespace.
// It is an open-addressed table, since a map of half a million sentences would not fit in the guest.
type sentenceSet struct {
	slots []uint32 // A slot holds a sentence's offset plus one, or zero if the slot is free.
	seed  maphash.Seed
}

// reset empties the set and makes room for n sentences.
func (set *sentenceSet) reset(n int) {
	set.slots = flat.Zeroed(set.slots, n+n/3+min(2*n, spareSlots))
	set.seed = maphash.MakeSeed()
}

// add adds the sentence s, and reports whether it is new. tidy says that the only whitespace in s is single spaces.
func (set *sentenceSet) add(o *outline.Outline, s outline.Span, tidy bool) (isNew bool) {
	text := o.Text
	sentence := text[s.Start:s.End]
	// The high half of this product spreads the hash over the slots, faster than a remainder would.
	slot, _ := bits.Mul64(hashCollapsed(set.seed, sentence, tidy), uint64(len(set.slots)))
	for set.slots[slot] != 0 {
		// Most colliding sentences differ in their first byte, which saves finding their end.
		start := int(set.slots[slot] - 1)
		if text[start] == sentence[0] && equalCollapsed(text[start:o.SentenceEnd(start)], sentence) {
			return false
		}
		slot++
		if slot == uint64(len(set.slots)) {
			slot = 0
		}
	}
	set.slots[slot] = uint32(s.Start + 1)
	return true
}

// hashCollapsed returns the hash that s would have with its whitespace collapsed. tidy says that there is nothing to collapse.
func hashCollapsed(seed maphash.Seed, s string, tidy bool) uint64 {
	if tidy {
		return maphash.String(seed, s)
	}
	var h maphash.Hash
	h.SetSeed(seed)
	for s != "" {
		var run string
		run, s = word.CutRun(s)
		h.WriteString(run)
		if s != "" {
			h.WriteByte(' ')
		}
	}
	return h.Sum64()
}

// equalCollapsed reports whether a and b differ only in the kind and amount of their whitespace.
func equalCollapsed(a, b string) bool {
	if a == b {
		return true
	}
	for a != "" || b != "" {
		var pieceA, pieceB string
		pieceA, a = word.Cut(a)
		pieceB, b = word.Cut(b)
		if pieceA != pieceB {
			return false
		}
	}
	return true
}

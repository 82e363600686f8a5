// Package flat has slices and bit sets that are reused from one text to the next, to keep a summary's memory small.
// It also has a logarithm that is the same on every machine.
package flat

import (
	"iter"
	"math/bits"
)

// Empty returns a slice with no elements and a capacity of at least n. It reuses s if s is large enough.
// Unlike append, it never allocates more than was asked for.
func Empty[S ~[]T, T any](s S, n int) S {
	if cap(s) < n {
		return make(S, 0, n)
	}
	return s[:0]
}

// Zeroed returns a slice of n zeros. It reuses s if s is large enough.
func Zeroed[S ~[]T, T any](s S, n int) S {
	if cap(s) < n {
		return make(S, n)
	}
	clear(s[:n])
	return s[:n]
}

// A Set is a set of offsets into a text, at one bit each.
type Set []uint64

// Reset empties the set and makes room for the offsets 0 to n.
func (s *Set) Reset(n int) { *s = Zeroed(*s, n/64+1) }

// bit returns the mask for offset i within its uint64.
func bit(i int) uint64 { return 1 << (uint(i) % 64) }

// Add puts i in the set.
func (s Set) Add(i int) { s[uint(i)/64] |= bit(i) }

// Remove takes i out of the set.
func (s Set) Remove(i int) { s[uint(i)/64] &^= bit(i) }

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return s[uint(i)/64]&bit(i) != 0 }

// Len returns the number of offsets in the set.
func (s Set) Len() int {
	n := 0
	for _, w := range s {
		n += bits.OnesCount64(w)
	}
	return n
}

// Next returns the least offset in the set that is i or more, if there is one.
func (s Set) Next(i int) (int, bool) {
	for element := i / 64; element < len(s); element++ {
		if fromI := s[element] >> (uint(i) % 64); fromI != 0 {
			return i + bits.TrailingZeros64(fromI), true
		}
		i = (element + 1) * 64
	}
	return 0, false
}

// From yields the offsets that are i or more, in order. The loop may remove the current offset.
func (s Set) From(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, ok := s.Next(i); ok && yield(i); {
			i, ok = s.Next(i + 1)
		}
	}
}

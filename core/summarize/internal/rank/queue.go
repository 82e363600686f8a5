package rank

import "math"

// An entry packs a candidate's last computed score above its inverted index. So the greater of two entries has
// the higher score, or else is earlier in the text. The bits of floats that are not negative sort as the floats do.
type entry uint64

func newEntry(score float32, candidate int) entry {
	return entry(math.Float32bits(score))<<32 | entry(^uint32(candidate))
}

func (e entry) candidate() int { return int(^uint32(e)) }

// A queue is a binary heap with the best entry first. container/heap would allocate for each entry that is popped.
type queue []entry

// init puts the entries in heap order.
func (q queue) init() {
	for i := len(q)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

// pop removes the first entry.
func (q *queue) pop() {
	last := len(*q) - 1
	(*q)[0] = (*q)[last]
	*q = (*q)[:last]
	q.sink(0)
}

// sink moves the ith entry down to its place.
func (q queue) sink(i int) {
	for child := 2*i + 1; child < len(q); i, child = child, 2*child+1 {
		// A processor cannot predict which child is greater, so the child is picked without a branch.
		if child+1 < len(q) {
			secondIsGreater := (q[child] - q[child+1]) >> 63 // the sign of their difference
			child += int(secondIsGreater)
		}
		if q[child] <= q[i] {
			return
		}
		q[i], q[child] = q[child], q[i]
	}
}

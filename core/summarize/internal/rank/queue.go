package rank

// An entry is a candidate and its score when last computed.
type entry struct {
	score     float32
	candidate uint32
}

// before orders entries by score, and ties by place in the text.
func (e entry) before(other entry) bool {
	return e.score > other.score || e.score == other.score && e.candidate < other.candidate
}

// A queue is a binary heap with the best entry first. container/heap would allocate for each one popped.
type queue []entry

func (q queue) init() {
	for i := len(q)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

func (q *queue) push(e entry) {
	*q = append(*q, e)
	for i, heap := len(*q)-1, *q; i > 0 && heap[i].before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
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
		if child+1 < len(q) && q[child+1].before(q[child]) {
			child++
		}
		if !q[child].before(q[i]) {
			return
		}
		q[i], q[child] = q[child], q[i]
	}
}

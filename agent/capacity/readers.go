package capacity

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// ReadGrace is how long in all a client may take no bytes while another request waits for what its answer holds.
	// The time in which bytes move does not count, since an emulated guest needs seconds to write a large answer to any client.
	ReadGrace = time.Second
	// ReadStep is the shortest pause that counts towards ReadGrace. No step counts for more, so a paused VM blames no client.
	ReadStep = 10 * time.Millisecond
)

// Readers are the clients whose answers hold memory. The zero value has none.
type Readers struct {
	mu      sync.Mutex
	list    []*Reader // oldest first
	checked time.Time // when the last step ended
}

// A Reader is one of [Readers].
type Reader struct {
	among    *Readers
	drop     func()
	hasMoved atomic.Bool   // The client has taken bytes in this step.
	heldUp   time.Duration // the steps in which it took none while a request waited
}

// Moved says that the client has taken more of its answer.
func (r *Reader) Moved() { r.hasMoved.Store(true) }

// Add adds a client. drop must close its connection, and may be called more than once.
func (r *Readers) Add(drop func()) *Reader {
	r.mu.Lock()
	defer r.mu.Unlock()
	added := &Reader{among: r, drop: drop}
	r.list = append(r.list, added)
	return added
}

// Remove is called when the client's answer no longer holds memory.
func (r *Reader) Remove() {
	r.among.mu.Lock()
	defer r.among.mu.Unlock()
	r.among.list = slices.DeleteFunc(r.among.list, func(other *Reader) bool { return other == r })
}

// MakeRoom calls take until it succeeds, and drops slow readers to that end, so that no slow reader keeps others from their answers.
// It returns false if the memory is not held by readers, or if ctx ends first.
func (r *Readers) MakeRoom(ctx context.Context, take func() bool) bool {
	for !take() {
		if !r.step() || ctx.Err() != nil {
			return take() // The last reader may have finished just now.
		}
		time.Sleep(ReadStep)
	}
	return true
}

// step charges each reader that has not moved, and drops the oldest that has used up its grace. It returns false if there is no reader.
func (r *Readers) step() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.checked) >= ReadStep { // Many requests may be waiting, and a step counts once.
		r.checked = time.Now()
		for _, reader := range r.list {
			if !reader.hasMoved.Swap(false) {
				reader.heldUp += ReadStep
			}
		}
		if i := slices.IndexFunc(r.list, func(reader *Reader) bool { return reader.heldUp > ReadGrace }); i >= 0 {
			r.list[i].drop()
		}
	}
	return len(r.list) > 0
}

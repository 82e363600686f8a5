package capacity

import (
	"context"
	"slices"
	"sync"
	"time"
)

// ReadGrace is how long a client may take to read its answer while another request waits for the memory that the answer holds.
const ReadGrace = time.Second

// Readers are the clients whose answers hold memory. The zero value has none.
type Readers struct {
	mu   sync.Mutex
	list []*reader // oldest first
}

type reader struct {
	since time.Time
	drop  func()
}

// Add adds a client. drop must close its connection, and may be called more than once. The caller calls remove when it releases the memory.
func (r *Readers) Add(drop func()) (remove func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	added := &reader{time.Now(), drop}
	r.list = append(r.list, added)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.list = slices.DeleteFunc(r.list, func(other *reader) bool { return other == added })
	}
}

// MakeRoom calls take until it succeeds, and drops slow readers to that end, so that no slow reader keeps others from their answers.
// It returns false if the memory is not held by readers, or if ctx ends first.
func (r *Readers) MakeRoom(ctx context.Context, take func() bool) bool {
	for !take() {
		if !r.dropOldestIfSlow() || ctx.Err() != nil {
			return take() // The last reader may have finished just now.
		}
		time.Sleep(5 * time.Millisecond)
	}
	return true
}

// dropOldestIfSlow returns false if there is no reader.
func (r *Readers) dropOldestIfSlow() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.list) > 0 && time.Since(r.list[0].since) > ReadGrace {
		r.list[0].drop()
	}
	return len(r.list) > 0
}

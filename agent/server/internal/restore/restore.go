// Package restore is the guest's side of a snapshot. Package protocol has the two requests that drive it.
package restore

import (
	"crypto/subtle"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// ErrNotAllowed is for a request that is not from the host that makes or restores a snapshot.
var ErrNotAllowed = errors.New("not allowed")

// A Machine is what a guest needs of its kernel. Tests replace it.
type Machine struct {
	IsForSnapshot func() bool
	Reseed        func() error // makes the kernel take a new key for its random numbers
	SetClock      func(time.Time) error
}

// A Guard takes a guest from running to parked to awake, and never back.
type Guard struct {
	Machine Machine

	isParked atomic.Bool
	mu       sync.Mutex
	key      string    // the key of the request that woke the guest, or "" before then
	given    time.Time // the latest time that the host has given
}

// IsParked reports whether the guest must refuse its clients.
func (g *Guard) IsParked() bool { return g.isParked.Load() }

// parkReseeds is enough to use up the entropy that the kernel has fetched and not yet used, which every copy would share.
// A machine that is made for a snapshot gets only 32 bytes from its device, or twice that if the kernel's two requests cross.
// A new key takes 32. The requests that are then left waiting are answered after each restore.
const parkReseeds = 3

// Park readies the guest to be saved.
func (g *Guard) Park() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.key != "" || !g.Machine.IsForSnapshot() {
		return ErrNotAllowed
	}
	g.isParked.Store(true)
	for range parkReseeds {
		if err := g.Machine.Reseed(); err != nil {
			return err
		}
	}
	return nil
}

// Wake gives a parked guest the time and fresh randomness. If either fails, the guest stays parked.
// A repeat with the same key only sets the clock, and is ignored if a later one has overtaken it.
func (g *Guard) Wake(key string, now time.Time) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	isRepeat := subtle.ConstantTimeCompare([]byte(key), []byte(g.key)) == 1
	if key == "" || !(g.IsParked() || isRepeat) {
		return ErrNotAllowed
	}
	if now.After(g.given) {
		if err := g.Machine.SetClock(now); err != nil {
			return err
		}
		g.given = now
	}
	if isRepeat {
		return nil
	}
	if err := g.Machine.Reseed(); err != nil {
		return err
	}
	g.key = key
	g.isParked.Store(false)
	return nil
}

package capacity

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAReaderThatPausesIsDropped(t *testing.T) {
	for _, c := range []struct {
		name      string
		pause     time.Duration // between the client's reads of an answer that takes it ten seconds
		isDropped bool
	}{
		{"a server that is slow to write", ReadStep / 2, false},
		{"a client that trickles", 10 * ReadStep, true},
		{"a client that has stopped", 10 * time.Second, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var readers Readers
			isDropped, start := false, time.Now()
			reader := readers.Add(func() { isDropped = true })
			read := start
			readers.MakeRoom(t.Context(), func() bool {
				if time.Since(read) >= c.pause {
					read = time.Now()
					reader.Moved()
				}
				return isDropped || time.Since(start) >= 10*time.Second
			})
			if waited := time.Since(start); isDropped != c.isDropped || isDropped && (waited < ReadGrace || waited > 2*ReadGrace) {
				t.Errorf("%s: dropped is %t after %v, want %t", c.name, isDropped, waited, c.isDropped)
			}
		})
	}
}

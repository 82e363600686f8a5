package conn

import "time"

// This file keeps QEMU's user-mode network from holding up a request for a fifth of a second.
//
// On a connection that is new or has been idle, that network sends one segment and then waits for an
// acknowledgement. Nanos delays a lone acknowledgement until its 250 ms timer, and has no socket option
// against the delay. But any data carries the acknowledgement along, and every response starts with
// the same byte. So the server prompts the network for the rest of a request by sending that byte early.

const (
	// responseStart is the first byte of every HTTP response.
	responseStart = "H"
	// restartAfter is less than the half second of silence after which the network may go back to one segment.
	restartAfter = 400 * time.Millisecond
)

// A promptState says how far a connection has got with prompting for one request.
type promptState uint8

const (
	noPrompt   promptState = iota // The request needs no prompt, or its response has begun.
	mayPrompt                     // The network may hold back the rest of the request.
	promptSent                    // The client has responseStart, so the next write leaves that byte out.
)

// expectSlowStart is called as a request begins, with how long the connection was idle.
// The caller holds table.mu.
func (c *Conn) expectSlowStart(idle time.Duration) {
	if c.table.backlog.onUserNetwork() && (!c.hasAnswered || idle > restartAfter) {
		c.prompt = mayPrompt
	}
}

// promptIfHeldUp is called before each read. It prompts only if the read would have to wait.
func (c *Conn) promptIfHeldUp() {
	if c.prompt != mayPrompt || c.hasUnreadInput() {
		return
	}
	c.prompt = noPrompt
	c.SetWriteDeadline(time.Now().Add(maxWait))
	// If the client has gone, the read that follows reports the error.
	if _, err := c.socket.Write([]byte(responseStart)); err == nil {
		c.prompt = promptSent
	}
}

// beginWrite returns how many bytes at the start of p the client already has.
func (c *Conn) beginWrite(p []byte) (sent int) {
	if c.prompt == promptSent {
		sent = min(len(responseStart), len(p))
	}
	c.prompt, c.hasAnswered = noPrompt, true
	return sent
}

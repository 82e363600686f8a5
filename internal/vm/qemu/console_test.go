package qemu

import (
	"io"
	"strings"
	"testing"
)

func TestTheCauseOfADeathComesFirst(t *testing.T) {
	c := newConsole(io.Discard)
	text := "listening\r\nagent: panic (string) in a request:\r\nfatal error: out of memory\r\n" + strings.Repeat("goroutine 7 [idle]:\r\n", 5000) + "exit status 2\r\n"
	for piece := range strings.SplitAfterSeq(text, "r") {
		io.WriteString(c, piece)
	}
	if got := c.end(); c.causeOfDeath() != "fatal error: out of memory" || !strings.HasPrefix(got, "  listening\n  fatal error") || !strings.HasSuffix(got, "exit status 2") {
		t.Errorf("got:\n%s", got)
	}
}

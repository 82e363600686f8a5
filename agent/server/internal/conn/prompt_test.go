package conn

import (
	"io"
	"net"
	"testing"
	"time"
)

// connect returns both ends of a connection. The table is told whether it is on QEMU's user-mode network.
func connect(t *testing.T, userNetwork bool) (*Conn, net.Conn) {
	ln, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer ln.Close()
	client, err := net.Dial("tcp", ln.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	accepted, err := ln.AcceptTCP()
	if err != nil {
		t.Fatal(err)
	}
	const brief = 10 * time.Millisecond
	table := NewTable(ln, 1, 1, Timeouts{Header: brief, Idle: brief, Stall: time.Minute})
	table.backlog.seenAny = userNetwork
	return table.TryAdd(accepted), client
}

func TestPrompt(t *testing.T) {
	begin := func(c *Conn) { c.Enter(ReadingHeader) }
	wait := func(c *Conn) { c.Read(make([]byte, 1)) }
	answer := func(c *Conn) {
		c.Enter(Serving)
		if n, err := io.WriteString(c, "HTTP"); n != 4 || err != nil {
			t.Errorf("wrote %d bytes (error %v), want 4", n, err)
		}
		c.Enter(Idle)
	}
	mark := func(c *Conn) { io.WriteString(c.socket, "|") }
	idleFor := func(idle time.Duration) func(*Conn) { return func(c *Conn) { c.since = time.Now().Add(-idle) } }
	type steps []func(*Conn)

	// The mark shows what the client had before the answer was written.
	for name, tc := range map[string]struct {
		userNetwork bool
		steps       steps
		want        string
	}{
		"a request that is held up":       {true, steps{begin, wait, wait, mark, answer}, "H|TTP"},
		"another network":                 {false, steps{begin, wait, mark, answer}, "|HTTP"},
		"a request that came whole":       {true, steps{begin, mark, answer}, "|HTTP"},
		"no request yet, or no more":      {true, steps{wait, mark, begin, answer, wait, mark}, "|HTTP|"},
		"a connection that is busy":       {true, steps{begin, answer, idleFor(-time.Hour), begin, wait, mark, answer}, "HTTP|HTTP"},
		"a connection that has been idle": {true, steps{begin, answer, idleFor(time.Second), begin, wait, mark, answer}, "HTTPH|TTP"},
	} {
		c, client := connect(t, tc.userNetwork)
		for _, step := range tc.steps {
			step(c)
		}
		c.Close()
		if got, _ := io.ReadAll(client); string(got) != tc.want {
			t.Errorf("%s: the client got %q, want %q", name, got, tc.want)
		}
	}
}

package boot

import (
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"
)

// relayToEcho relays to a guest that sends an upload back once the client's half-close has arrived.
func relayToEcho(t *testing.T, limit int, stallTimeout time.Duration) (*relay, *net.TCPAddr) {
	guest, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { guest.Close() })
	go func() {
		for conn, err := guest.Accept(); err == nil; conn, err = guest.Accept() {
			go func() {
				defer conn.Close()
				upload, _ := io.ReadAll(conn)
				conn.Write(upload)
			}()
		}
	}()
	front, err := listen("127.0.0.1", 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(front.close)
	front.stallTimeout = stallTimeout
	front.forwardTo(guest.Addr().String(), limit)
	return front, front.listener.Addr().(*net.TCPAddr)
}

func TestRelayDropsAClientThatStopsReading(t *testing.T) {
	_, addr := relayToEcho(t, 1, 50*time.Millisecond)
	var last *net.TCPConn
	for _, upload := range []string{strings.Repeat("x", 32<<20), "next"} {
		var err error
		if last, err = net.DialTCP("tcp", nil, addr); err != nil {
			t.Fatal(err)
		}
		defer last.Close()
		io.WriteString(last, upload)
		last.CloseWrite()
	}
	last.SetDeadline(time.Now().Add(time.Minute))
	if got, err := io.ReadAll(last); string(got) != "next" {
		t.Errorf("the next client got %q (error %v)", got, err)
	}
}

func TestRelayCarriesBurstsAndHalfCloses(t *testing.T) {
	front, addr := relayToEcho(t, 8, time.Minute)
	var clients sync.WaitGroup
	for i := range 64 {
		clients.Go(func() {
			conn, err := net.DialTCP("tcp", nil, addr)
			if err != nil {
				t.Error(err)
				return
			}
			defer conn.Close()
			sent := strings.Repeat(string(rune('0'+i)), 100_000)
			io.WriteString(conn, sent)
			conn.CloseWrite()
			if got, err := io.ReadAll(conn); string(got) != sent {
				t.Errorf("client %d got %d bytes (error %v), want its own %d", i, len(got), err, len(sent))
			}
		})
	}
	clients.Wait()

	if _, err := listen("127.0.0.1", addr.Port); err == nil || !strings.Contains(err.Error(), "already in use") {
		t.Errorf("listening twice gives %v", err)
	}
	front.close()
	if _, err := net.DialTCP("tcp", nil, addr); err == nil {
		t.Error("the port is still open")
	}
}

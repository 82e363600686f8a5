package boot

import (
	"io"
	"net"
	"strings"
	"sync"
	"testing"
)

func TestRelayCarriesBurstsAndHalfCloses(t *testing.T) {
	guest, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer guest.Close()
	go func() {
		for conn, err := guest.Accept(); err == nil; conn, err = guest.Accept() {
			go func() {
				defer conn.Close()
				upload, _ := io.ReadAll(conn) // ends only if the client's half-close arrives
				conn.Write(upload)
			}()
		}
	}()
	front, err := listen(0)
	if err != nil {
		t.Fatal(err)
	}
	front.forwardTo(guest.Addr().String(), 8)
	addr := front.listener.Addr().(*net.TCPAddr)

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

	if _, err := listen(addr.Port); err == nil || !strings.Contains(err.Error(), "already in use") {
		t.Errorf("listening twice gives %v", err)
	}
	front.close()
	if _, err := net.DialTCP("tcp", nil, addr); err == nil {
		t.Error("the port is still open")
	}
}

package testkit

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
)

// A Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	Closes bool // The server will close the connection.
}

// A Conn is a client that sends all of a request before it reads, as many clients do. So a Conn sees
// a connection reset in cases where net/http's client would still have read the response.
type Conn struct {
	net.Conn
	reader *bufio.Reader
}

var qemuPorts sync.Map

// MarkAsQEMU makes Dial open connections to url one at a time until the test ends, which a port forwarded by QEMU requires.
func MarkAsQEMU(t testing.TB, url string) {
	qemuPorts.Store(url, true)
	t.Cleanup(func() { qemuPorts.Delete(url) })
}

// Dial connects to a server at url, as in http://127.0.0.1:8080.
func Dial(url string) (*Conn, error) {
	const giveUp = 2 * time.Minute
	addr := strings.TrimPrefix(url, "http://")
	var conn net.Conn
	var err error
	if _, isQEMU := qemuPorts.Load(url); isQEMU {
		conn, err = qemu.Dial(context.Background(), "tcp", addr)
	} else {
		conn, err = net.DialTimeout("tcp", addr, giveUp)
	}
	if err != nil {
		return nil, err
	}
	return &Conn{conn, bufio.NewReader(conn)}, conn.SetDeadline(time.Now().Add(giveUp))
}

// Open dials url and sends start, the first part of a request. It fails the test on an error,
// and closes the connection when the test ends.
func Open(t testing.TB, url, start string) *Conn {
	t.Helper()
	c, err := Dial(url)
	if err == nil {
		t.Cleanup(func() { c.Close() })
		err = c.Send(start)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Send writes text as it is.
func (c *Conn) Send(text string) error {
	if text == "" {
		return nil
	}
	_, err := io.WriteString(c, text)
	return err
}

// Receive reads one response.
func (c *Conn) Receive() (Reply, error) {
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, string(body), response.Close}, err
}

// Exchange sends text and reads one response.
func (c *Conn) Exchange(text string) (Reply, error) {
	if err := c.Send(text); err != nil {
		return Reply{}, err
	}
	return c.Receive()
}

// Want sends text, reads one response, and fails the test unless the response has the given status.
func (c *Conn) Want(t testing.TB, status int, text string) Reply {
	t.Helper()
	reply, err := c.Exchange(text)
	if err != nil || reply.Status != status {
		t.Fatalf("%.60q: got %d %.200q (error %v), want %d", text, reply.Status, reply.Body, err, status)
	}
	return reply
}

// WantClosed fails the test unless the server closes the connection without sending more data.
func (c *Conn) WantClosed(t testing.TB) {
	t.Helper()
	if _, err := c.reader.ReadByte(); err != io.EOF {
		t.Fatalf("reading gave %v, want the connection closed", err)
	}
}

// Do makes one request on a connection of its own.
func Do(url, request string) (Reply, error) {
	c, err := Dial(url)
	if err != nil {
		return Reply{}, err
	}
	defer c.Close()
	return c.Exchange(request)
}

// Want makes one request on a connection of its own, and fails the test unless the response has the given status.
func Want(t testing.TB, url string, status int, request string) Reply {
	t.Helper()
	c := Open(t, url, "")
	defer c.Close()
	return c.Want(t, status, request)
}

// Head returns a request's line and header.
func Head(method, path string, headers ...string) string {
	return strings.Join(append([]string{method + " " + path + " HTTP/1.1", "Host: agent"}, headers...), "\r\n") + "\r\n\r\n"
}

// Get returns a GET request.
func Get(path string) string { return Head("GET", path) }

// Announce returns the head of a POST whose Content-Length is size.
func Announce(path string, size int, headers ...string) string {
	return Head("POST", path, append(headers, fmt.Sprint("Content-Length: ", size))...)
}

// Post returns a POST request.
func Post(path, body string, headers ...string) string {
	return Announce(path, len(body), headers...) + body
}

// PostChunked returns a POST request that does not announce its size.
func PostChunked(path, body string) string {
	var request strings.Builder
	request.WriteString(Head("POST", path, "Transfer-Encoding: chunked"))
	for body != "" {
		n := min(len(body), 10_000)
		fmt.Fprintf(&request, "%x\r\n%s\r\n", n, body[:n])
		body = body[n:]
	}
	return request.String() + "0\r\n\r\n"
}

// Metric returns the value of a series on the server's /metrics. The test fails if there is no such series.
func Metric(t testing.TB, url, series string) (value float64) {
	t.Helper()
	_, rest, found := strings.Cut(Want(t, url, 200, Get("/metrics")).Body, "\n"+series+" ")
	if _, err := fmt.Sscan(rest, &value); !found || err != nil {
		t.Fatalf("/metrics has no value for %s", series)
	}
	return value
}

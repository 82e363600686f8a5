package qemu

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// A Nanos crash dump is long and starts with its cause, so an error shows the first and the last lines of the kept text.
const (
	consoleBytes = 16 << 10
	firstLines   = 15
	lastLines    = 10
)

// A console keeps the end of what the guest and QEMU print.
type console struct {
	line chan struct{} // signalled when a line ends
	echo io.Writer

	mu   sync.Mutex
	text []byte
	// cause is the first line that says why the guest is dying. The text then starts just before it, and the dump after it must not push it out.
	cause string
}

func newConsole(echo io.Writer) *console { return &console{line: make(chan struct{}, 1), echo: echo} }

func (c *console) Write(p []byte) (int, error) {
	c.echo.Write(p) // A reader that has gone away must not stop the guest.
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text = append(c.text, p...)
	if c.cause == "" {
		c.findCause(len(p))
	}
	if excess := len(c.text) - consoleBytes; excess > 0 && c.cause != "" {
		c.text = slices.Delete(c.text, consoleBytes/2, consoleBytes/2+excess)
	} else if excess > 0 {
		c.text = c.text[excess:]
	}
	if bytes.IndexByte(p, '\n') >= 0 {
		select {
		case c.line <- struct{}{}:
		default:
		}
	}
	return len(p), nil
}

// deathLine matches a line on which Go or Nanos says why the guest is dying. The agent's own lines, of a request or of a panic that it recovered from, start otherwise.
var deathLine = regexp.MustCompile(`^(fatal error: |panic: |\*\*\* signal |runtime: goroutine stack exceeds|[^{].*out of memory|out of memory)`)

// findCause looks for such a line among the whole lines that have new bytes.
func (c *console) findCause(newBytes int) {
	const bytesBefore = 200 // These may be the program's last words.
	start := bytes.LastIndexByte(c.text[:len(c.text)-newBytes], '\n') + 1
	for line := range bytes.Lines(c.text[start:]) {
		if bytes.HasSuffix(line, []byte("\n")) && !bytes.HasPrefix(line, []byte(protocol.FaultMark)) && deathLine.Match(line) {
			keptFrom := bytes.LastIndexByte(c.text[:max(start-bytesBefore, 0)], '\n') + 1
			c.text, c.cause = c.text[keptFrom:], printable(string(line))
			return
		}
		start += len(line)
	}
}

// causeOfDeath returns the line that says why the guest died, or "".
func (c *console) causeOfDeath() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cause
}

func printable(line string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line))
}

func (c *console) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.text)
}

// end returns the kept text for an error message: indented, shortened and safe for a terminal.
func (c *console) end() string {
	var lines []string
	for line := range strings.Lines(c.String()) {
		if strings.HasPrefix(line, protocol.FaultMark) {
			continue // The guest went on after that.
		}
		if line = printable(line); line != "" {
			lines = append(lines, "  "+line)
		}
	}
	if len(lines) > firstLines+lastLines {
		lines[firstLines] = "  ..."
		lines = append(lines[:firstLines+1], lines[len(lines)-lastLines:]...)
	}
	return strings.Join(lines, "\n")
}

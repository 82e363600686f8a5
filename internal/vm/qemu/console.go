package qemu

import (
	"bytes"
	"io"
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
	// isDying is set once the text starts with the cause of a death. The dump after that must not push it out.
	isDying bool
}

func newConsole(echo io.Writer) *console { return &console{line: make(chan struct{}, 1), echo: echo} }

func (c *console) Write(p []byte) (int, error) {
	c.echo.Write(p) // A reader that has gone away must not stop the guest.
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text = append(c.text, p...)
	if !c.isDying {
		c.dropBeforeDeath(len(p))
	}
	if excess := len(c.text) - consoleBytes; excess > 0 && c.isDying {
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

// deathMarks start the line on which Go or Nanos first says why the guest is dying. A panic that the agent has recovered from starts otherwise.
var deathMarks = []string{"fatal error: ", "runtime: out of memory", "runtime: goroutine stack exceeds", "panic: ", "*** signal ", "out of memory", "Process abort", "assertion "}

// dropBeforeDeath looks for such a line among those that have new bytes.
func (c *console) dropBeforeDeath(newBytes int) {
	start := bytes.LastIndexByte(c.text[:len(c.text)-newBytes], '\n') + 1
	for line := range bytes.Lines(c.text[start:]) {
		if slices.ContainsFunc(deathMarks, func(mark string) bool { return bytes.HasPrefix(line, []byte(mark)) }) {
			c.text, c.isDying = c.text[start:], true
			return
		}
		start += len(line)
	}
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
		line = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, line)
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, "  "+line)
		}
	}
	if len(lines) > firstLines+lastLines {
		lines[firstLines] = "  ..."
		lines = append(lines[:firstLines+1], lines[len(lines)-lastLines:]...)
	}
	return strings.Join(lines, "\n")
}
